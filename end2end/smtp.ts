// An SMTP server on loopback, which takes every mail and writes it to a folder that the tests read.
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, type Socket, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export async function startSmtp(): Promise<{ url: string; folder: string; stop: () => Promise<void> }> {
  const folder = await mkdtemp(join(tmpdir(), "dibs-inbox-"));
  let count = 0;
  const deliver = (mail: string): void => {
    const path = join(folder, String(++count));
    // A test must never read half a mail.
    writeFileSync(path, mail);
    renameSync(path, `${path}.eml`);
  };
  const server = createServer((socket) => void talk(socket, deliver).catch(() => socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = async (): Promise<void> => {
    server.close();
    await rm(folder, { recursive: true });
  };
  return { url: `smtp://127.0.0.1:${String((server.address() as AddressInfo).port)}?tls=none`, folder, stop };
}

async function talk(socket: Socket, deliver: (mail: string) => void): Promise<void> {
  let mail: string | undefined;
  socket.on("error", () => socket.destroy()).write("220 test\r\n");
  for await (const line of createInterface({ input: socket, crlfDelay: Infinity })) {
    if (mail !== undefined && line !== ".") {
      mail += `${line.replace(/^\./, "")}\r\n`;
    } else if (line === "DATA") {
      mail = "";
      socket.write("354 go on\r\n");
    } else if (line === "QUIT") {
      socket.end("221 bye\r\n");
    } else {
      if (mail !== undefined) deliver(mail);
      mail = undefined;
      socket.write("250 ok\r\n");
    }
  }
}
