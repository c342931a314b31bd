// Steps for paying by card. Both sites use a stand-in for Stripe, which serve.ts starts.
import { randomUUID } from "node:crypto";
import { type Page, expect } from "@playwright/test";

/** Returns the secret key of a new account at the stand-in. */
export function stripeKey(): string {
  return `sk_test_${randomUUID().replaceAll("-", "")}`;
}

/** Lets a shop take cards. `shop` is its path, and `merchant` its owner, as `openShop` made them. */
export async function connectStripe(merchant: Page, shop: string): Promise<void> {
  const data = { stripe_secret_key: stripeKey() };
  await expect(await merchant.request.put(`/api/v1${shop}/payments`, { data })).toBeOK();
}

/** Pays on the stand-in's page, which the buyer's press of Pay has opened, and waits to be back at the shop. */
export async function payOnStripe(buyer: Page): Promise<void> {
  await expect(buyer.getByRole("heading", { name: "Pretend payment" })).toBeVisible();
  const { origin } = new URL(buyer.url());
  await buyer.getByRole("button", { name: "Pretend to pay" }).click();
  await buyer.waitForURL((url) => url.origin !== origin);
}
