// Steps for paying by card. Both sites use a stand-in for Stripe, which serve.ts starts.
import { randomUUID } from "node:crypto";
import { type Page, expect } from "@playwright/test";

/** Returns the key of a new account at the stand-in, where any key opens one. */
export const newStripeKey = (): string => `sk_test_${randomUUID().replaceAll("-", "")}`;

/** Lets a shop take cards, by pasting a key under Settings. `shop` is its path, and `merchant` its owner, as `openShop` made them. */
export async function connectStripe(merchant: Page, shop: string): Promise<void> {
  await merchant.goto(`${shop}/settings`);
  await merchant.getByRole("link", { name: "Payments" }).click();
  // A pasted key often comes with a space.
  await merchant.getByLabel("Stripe secret key").fill(`${newStripeKey()} `);
  await merchant.getByRole("button", { name: "Save the key" }).click();
  await expect(merchant.getByText("Buyers can now pay by card.")).toBeVisible();
}

/** Pays on the stand-in's page, which the buyer's press of Pay has opened, and waits to be back at the shop. */
export async function payOnStripe(buyer: Page): Promise<void> {
  await expect(buyer.getByRole("heading", { name: "Pretend payment" })).toBeVisible();
  const { origin } = new URL(buyer.url());
  await buyer.getByRole("button", { name: "Pretend to pay" }).click();
  await buyer.waitForURL((url) => url.origin !== origin);
}
