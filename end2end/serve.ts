// Starts two sites, each with private servers, for the whole run. One has a mail server and one has none,
// since pages offer only what their site can deliver.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startSmtp } from "./smtp";

type Stop = () => Promise<void>;

export default async function serve(): Promise<Stop> {
  const smtp = await startSmtp();
  process.env.INBOX_FOLDER = smtp.folder;
  const stops = [await start("SITE"), await start("MAIL_SITE", "--smtp-url", smtp.url), smtp.stop];
  return async () => {
    for (const stop of stops) await stop();
  };
}

/** Starts a site, and tells the tests of it in the variables `{name}_URL`, `{name}_SETUP_LINK` and `{name}_FOLDER`. */
export async function start(name: string, ...more: string[]): Promise<Stop> {
  const folder = await mkdtemp(join(tmpdir(), "dibs-"));
  const settings = ["--listen", "127.0.0.1:0", "--data-dir", folder, "--open-shops", "true", ...more];
  const dibs = spawn(process.env.DIBS_BINARY ?? "../target/debug/dibs", ["serve", ...settings], {
    env: { ...process.env, DIBS_SMS_URL: "file:" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(dibs, "exit");
  for await (const line of createInterface(dibs.stdout)) {
    // A new site has no operator, so its greeting ends with the set-up link.
    const [link, url] = /(http\S+)\/setup\/\S+/.exec(line) ?? [];
    if (url) {
      process.env[`${name}_URL`] = url;
      process.env[`${name}_SETUP_LINK`] = link;
      process.env[`${name}_FOLDER`] = folder;
      return async () => {
        dibs.kill();
        await exited;
        await rm(folder, { recursive: true });
      };
    }
  }
  throw new Error("dibs did not start");
}
