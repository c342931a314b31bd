// Starts two sites, each with private servers, for the whole run. One has a mail server and one has none,
// since pages offer only what their site can deliver. Both take cards through one stand-in for Stripe.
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
  const stripe = await run("pretend-stripe");
  const cards = ["--stripe-url", stripe.url];
  const stops = [await start("SITE", ...cards), await start("MAIL_SITE", ...cards, "--smtp-url", smtp.url), smtp.stop, stripe.stop];
  return async () => {
    for (const stop of stops) await stop();
  };
}

/** Starts a site, and tells the tests of it in the variables `{name}_URL` and `{name}_FOLDER`. */
async function start(name: string, ...more: string[]): Promise<Stop> {
  const folder = await mkdtemp(join(tmpdir(), "dibs-"));
  const settings = ["--listen", "127.0.0.1:0", "--data-dir", folder, "--open-shops", "true", ...more];
  const { url, stop } = await run("serve", ...settings);
  process.env[`${name}_URL`] = url;
  process.env[`${name}_FOLDER`] = folder;
  return async () => {
    await stop();
    await rm(folder, { recursive: true });
  };
}

/** Runs a `dibs` command that serves, and waits until it has printed its address. */
async function run(...args: string[]): Promise<{ url: string; stop: Stop }> {
  const dibs = spawn(process.env.DIBS_BINARY ?? "../target/debug/dibs", args, {
    env: { ...process.env, DIBS_SMS_URL: "file:" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(dibs, "exit");
  const stop = async (): Promise<void> => {
    dibs.kill();
    await exited;
  };
  for await (const line of createInterface(dibs.stdout)) {
    const url = /running at (\S+)/.exec(line)?.[1];
    if (url) return { url, stop };
  }
  throw new Error("dibs did not start");
}
