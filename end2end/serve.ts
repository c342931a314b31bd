// Starts two sites, each with private servers, for the whole run. One has a mail server and one has none,
// since pages offer only what their site can deliver. Both take cards through one stand-in for Stripe.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { startReceiver } from "./receiver";
import { startSmtp } from "./smtp";

type Stop = () => Promise<void>;

export default async function serve(): Promise<Stop> {
  const smtp = await startSmtp();
  process.env.INBOX_FOLDER = smtp.folder;
  const stripe = await run(/running at (\S+)/, "pretend-stripe");
  const cards = ["--stripe-url", stripe.url];
  const receiver = await startReceiver();
  process.env.RECEIVER_URL = receiver.url;
  const sites = [await start("SITE", ...cards, "--webhook-networks", "127.0.0.1"), await start("MAIL_SITE", ...cards, "--smtp-url", smtp.url)];
  const stops = [...sites, smtp.stop, stripe.stop, receiver.stop];
  return async () => {
    for (const stop of stops) await stop();
  };
}

/** Starts a site, and tells the tests of it in the variables `{name}_URL`, `{name}_SETUP_LINK` and `{name}_FOLDER`. */
export async function start(name: string, ...more: string[]): Promise<Stop> {
  const folder = await mkdtemp(join(tmpdir(), "dibs-"));
  const settings = ["--listen", "127.0.0.1:0", "--data-dir", folder, "--open-shops", "true", ...more];
  // A new site has no operator, so its greeting ends with the set-up link.
  const { link, url, stop } = await run(/(http\S+)\/setup\/\S+/, "serve", ...settings);
  process.env[`${name}_SETUP_LINK`] = link;
  process.env[`${name}_URL`] = url;
  process.env[`${name}_FOLDER`] = folder;
  return async () => {
    await stop();
    await rm(folder, { recursive: true });
  };
}

/** Runs a `dibs` command that serves, and waits until it has printed its address. */
async function run(announcement: RegExp, ...args: string[]): Promise<{ link: string; url: string; stop: Stop }> {
  // A developer's own settings must not steer the tests.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("DIBS_"));
  const dibs = spawn(process.env.DIBS_BINARY ?? "../target/debug/dibs", args, {
    env: { ...Object.fromEntries(inherited), DIBS_SMS_URL: "file:" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(dibs, "exit");
  const stop = async (): Promise<void> => {
    dibs.kill();
    await exited;
  };
  for await (const line of createInterface(dibs.stdout)) {
    const [link, url] = announcement.exec(line) ?? [];
    if (link && url) return { link, url, stop };
  }
  throw new Error("dibs did not start");
}
