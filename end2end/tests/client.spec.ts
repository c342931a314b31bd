import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { expect } from "@playwright/test";
import { newName, password, post, test } from "../helpers";

/** Runs a program and returns what it printed. A failure shows that too, since tsc reports there. */
async function run(program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args).catch((error: Error & { stdout: string }) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

test("a client generated from the served document gets the checkout guide's answers", async ({ open }) => {
  const [owner, username, site] = [await open(), newName(), process.env.SITE_URL ?? ""];
  await post(owner, "/accounts", { username, password });
  await post(owner, "/shops", { name: "Boot Room", currency: "USD", time_zone: "America/New_York", country: "US" });

  const output = ["--output", "client/generated/dibs.d.ts", "--default-non-nullable=false"];
  await run("node_modules/.bin/openapi-typescript", `${site}/api/openapi.json`, ...output);
  await run("node_modules/.bin/tsc", "--project", "client");
  const answers: unknown = JSON.parse(await run(process.execPath, "client/generated/checkout.js", site, username, password));

  const guide = await readFile("../docs/checkout.md", "utf8");
  const shown = [...guide.matchAll(/```json\n([^`]*)```/g)].map(([, json = ""]) => JSON.parse(json) as object);
  expect(answers).toMatchObject(shown);
});
