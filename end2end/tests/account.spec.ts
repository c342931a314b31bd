// Signs in with a code, and changes how an account is reached.
import { randomInt } from "node:crypto";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Page, expect } from "@playwright/test";
import { newName, openShop, password, phone, signedIn, test, unfold } from "../helpers";

function newNumber(): string {
  return `+1212${String(randomInt(200, 900))}${String(randomInt(1000, 10_000))}`;
}

/** Returns the codes that have been texted to a number. */
async function codesTo(number: string): Promise<string[]> {
  const folder = join(process.env.SITE_FOLDER ?? "", "sms");
  const names = await readdir(folder).catch((): string[] => []);
  const own = names.filter((name) => name.includes(number.slice(1)) && name.endsWith(".txt"));
  const texts = await Promise.all(own.map((name) => readFile(join(folder, name), "utf8")));
  return texts.flatMap((text) => /#(\d{6})/.exec(text)?.[1] ?? []);
}

/** Presses the button that texts a code to `number`, and enters that code. */
async function enterCode(page: Page, button: string, number: string): Promise<void> {
  const earlier = await codesTo(number);
  const latest = async (): Promise<string | undefined> => (await codesTo(number)).find((code) => !earlier.includes(code));
  await page.getByRole("button", { name: button }).click();
  await expect.poll(latest).toBeDefined();
  await page.getByLabel("6-digit code").fill((await latest()) ?? "");
  await page.getByRole("button", { name: "Continue" }).click();
}

test("someone with only a number signs in, changes it, sets a password and leaves", async ({ open }) => {
  await openShop(await open());
  const [shopper, first, second] = [await open(phone), newNumber(), newNumber()];
  await shopper.goto("/account");
  await shopper.getByLabel("Mobile number").fill(first);
  await enterCode(shopper, "Send me a code", first);
  await expect(shopper.getByRole("heading", { name: first })).toBeVisible();
  await expect(shopper.getByText("your only way to sign in")).toBeVisible();

  await shopper.getByRole("link", { name: "Change number" }).click();
  await enterCode(shopper, `Send a code to ${first}`, first);
  await shopper.getByLabel("New number").fill(second);
  await enterCode(shopper, "Text a code to this number", second);
  await expect(shopper.getByRole("heading", { name: second })).toBeVisible();

  await shopper.getByRole("link", { name: "Set a password" }).click();
  await enterCode(shopper, `Send a code to ${second}`, second);
  await shopper.getByLabel("New password").fill(password);
  await shopper.getByRole("button", { name: "Save password" }).click();
  await expect(shopper.getByRole("status")).toContainText("Password saved");
  await shopper.getByRole("button", { name: "Sign out" }).click();
  await expect(shopper.getByRole("status")).toContainText("You’re signed out");

  await shopper.goto("/account/delete");
  await shopper.getByLabel("Username").fill(second);
  await shopper.getByLabel("Password").fill(password);
  await shopper.getByRole("button", { name: "Sign in" }).click();
  await enterCode(shopper, `Send a code to ${second}`, second);
  await shopper.getByRole("button", { name: "Delete it for good" }).click();
  await expect(shopper.getByRole("status")).toContainText("Your account is deleted");
});

test("a new address takes the password, keeps what was typed, and can be withdrawn", async ({ open }) => {
  const [shopper, address] = [await signedIn(await open(phone)), `${newName()}@example.com`];
  await shopper.goto("/account");
  await unfold(shopper, "Add an address");
  await shopper.getByLabel("Email", { exact: true }).fill(address);
  await shopper.getByLabel("Password", { exact: true }).fill("a wrong guess");
  await shopper.getByRole("button", { name: "Send a verification link" }).click();
  await expect(shopper.getByRole("alert")).toContainText("isn’t your current password");
  await shopper.getByLabel("Password").fill(password);
  await shopper.getByRole("button", { name: "Send a verification link" }).click();
  await expect(shopper.getByText(`${address} Not verified`)).toBeVisible();
  await shopper.getByRole("button", { name: "Don’t use this address" }).click();
  await expect(shopper.getByText("You have no email address here yet.")).toBeVisible();
});
