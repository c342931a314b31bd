import { expect } from "@playwright/test";
import { openShop, phone, signedIn, test } from "../helpers";

test("a buy-one-get-one goes from its preset, through a tried cart, to the till", async ({ open }) => {
  const merchant = await open(phone);
  const shop = await openShop(merchant);
  await merchant.goto(`${shop}/offers/new`);
  await merchant.getByRole("link", { name: "Buy one, get one free" }).click();
  await expect(merchant.getByRole("complementary", { name: "Preview" })).toContainText("Buy one, get one free");
  await expect(merchant.getByLabel("Amount", { exact: true })).toBeHidden();
  await merchant.getByLabel("Name", { exact: true }).fill("Bring a friend");
  await merchant.getByLabel("Products").fill("Latte");

  await merchant.getByLabel("Item 1: Price").fill("4.50");
  await merchant.getByRole("button", { name: "Work it out" }).click();
  await expect(merchant.getByRole("status")).toContainText("Nothing comes off this cart");
  await merchant.getByLabel("Item 2: Price").fill("4");
  await merchant.getByLabel("Item 2: Price").press("Enter");
  await expect(merchant.getByRole("status")).toContainText(/\$8\.50.*-\$4\.00.*They pay\s*\$4\.50/);
  await expect(merchant.getByRole("status")).toBeInViewport();
  await expect(merchant.getByLabel("Name", { exact: true })).toHaveValue("Bring a friend");
  await merchant.getByRole("button", { name: "Publish" }).click();

  const shopper = await signedIn(await open(phone));
  await shopper.goto(await merchant.locator(".url").innerText());
  await expect(shopper.locator(".face")).toContainText(/Buy one, get one free.*Only on Latte/);
  await shopper.getByRole("button", { name: "Grab" }).click();
  const code = await shopper.locator(".won .code").innerText();

  await merchant.goto(`${shop}/till`);
  await merchant.getByLabel("Code").fill(code);
  await merchant.getByLabel("Code").press("Enter");
  await expect(merchant.locator(".face-worth")).toHaveText("Buy one, get one free");
  await merchant.getByLabel("Price each").nth(0).fill("4.50");
  await merchant.getByLabel("Price each").nth(1).fill("4");
  await merchant.getByRole("button", { name: "Show what to charge" }).click();
  await expect(merchant.locator(".charge strong")).toHaveText("$4.50");
  await expect(merchant.getByText("The cheapest item that qualifies is free.")).toBeVisible();
  await merchant.getByRole("button", { name: "Redeem" }).click();
  await expect(merchant.getByRole("status")).toHaveText("Redeemed.");
});
