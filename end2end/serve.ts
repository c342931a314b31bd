// Starts one Dibs, with private servers, for the whole run.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export default async function serve(): Promise<() => Promise<void>> {
  const folder = await mkdtemp(join(tmpdir(), "dibs-"));
  const settings = ["--listen", "127.0.0.1:0", "--data-dir", folder, "--open-shops", "true"];
  const dibs = spawn(process.env.DIBS_BINARY ?? "../target/debug/dibs", ["serve", ...settings], {
    env: { ...process.env, DIBS_SMS_URL: "file:" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(dibs, "exit");
  for await (const line of createInterface(dibs.stdout)) {
    const url = /running at (\S+)/.exec(line)?.[1];
    if (url) {
      process.env.SITE_URL = url;
      process.env.SITE_FOLDER = folder;
      return async () => {
        dibs.kill();
        await exited;
        await rm(folder, { recursive: true });
      };
    }
  }
  throw new Error("dibs did not start");
}
