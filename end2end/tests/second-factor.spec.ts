// Sets up an authenticator app from its typed key, signs in with it, and ends another session.
import { type Page, expect } from "@playwright/test";
import { appCode } from "../authenticator";
import { newName, password, phone, post, test } from "../helpers";

async function firstStep(page: Page, username: string): Promise<void> {
  await page.goto("/account");
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in" }).click();
}

test("an owner turns on two-step verification, signs in with it, and signs out a device", async ({ open }) => {
  const [laptop, mobile, username] = [await open(), await open(phone), newName()];
  await post(laptop, "/accounts", { username, password });
  await laptop.goto("/account");
  await laptop.getByRole("link", { name: "Turn on" }).click();
  await laptop.getByLabel("Password").fill(password);
  await laptop.getByRole("button", { name: "Show the QR code" }).click();
  await expect(laptop.getByRole("img", { name: "QR code" })).toBeVisible();
  const key = await laptop.locator(".factor-key").innerText();
  await laptop.getByLabel("Code from the app").fill(appCode(key, 0));
  await laptop.getByRole("button", { name: "Turn on" }).click();
  await expect(laptop.locator(".factor-codes li")).toHaveCount(10);

  await firstStep(mobile, username);
  await expect(mobile.getByRole("heading", { name: "Two-step verification" })).toBeVisible();
  await mobile.reload();
  await mobile.getByLabel("Code from the app").fill(appCode(key, 1));
  await mobile.getByRole("button", { name: "Continue" }).click();
  await mobile.getByRole("link", { name: "See where you’re signed in" }).click();
  await expect(mobile.locator(".devices li").first()).toContainText("This device");
  await mobile.locator(".devices").getByRole("button", { name: "Sign out" }).click();
  await expect(mobile.getByRole("status")).toContainText("That device is signed out");
  await laptop.goto("/account");
  await expect(laptop.getByRole("heading", { name: "Sign in", exact: true })).toBeVisible();
});
