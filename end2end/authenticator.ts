// Does what an authenticator app does, for the tests of two-step verification.
import { createHmac } from "node:crypto";

/** Returns the code that an app with this key will show after `steps` steps of 30 seconds. */
export function appCode(key: string, steps: number): string {
  const bitsOf = (letter: string) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0");
  const bits = (key.match(/\w/g) ?? []).map(bitsOf).join("");
  const bytes = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeUInt32BE(Math.floor(Date.now() / 30_000) + steps, 4);
  const hash = createHmac("sha1", bytes).update(step).digest();
  return String((hash.readUInt32BE(hash.readUInt8(19) & 15) & 0x7fffffff) % 1_000_000).padStart(6, "0");
}
