import { expect } from "@playwright/test";
import { phone, publish, test } from "../helpers";

test("a coupon is given on a phone, and its holder is then found by the start of their address", async ({ open }) => {
  const merchant = await open(phone);
  const [template] = await publish(merchant);
  await merchant.goto(template.replace(/templates.*/, "customers"));
  await merchant.getByRole("link", { name: "Give a coupon" }).click();
  await merchant.getByLabel("Who is it for?").fill("maria@example.com");
  await merchant.getByRole("button", { name: "Give coupon" }).click();
  await expect(merchant.getByText("Coupon given.")).toBeVisible();
  await expect(merchant.getByRole("img", { name: "The link as a QR code" })).toBeVisible();

  await merchant.getByRole("link", { name: "Search" }).click();
  await expect(merchant.getByRole("searchbox")).toBeFocused();
  await merchant.getByRole("searchbox").fill("mari");
  await merchant.getByRole("searchbox").press("Enter");
  await merchant.getByRole("link", { name: /maria@example.com/ }).click();
  await merchant.getByText("Revoke", { exact: true }).click();
  await merchant.getByRole("button", { name: "Revoke for good" }).click();
  await expect(merchant.getByRole("heading", { level: 1 })).toHaveText("maria@example.com");
  await expect(merchant.getByText("It is back in stock.")).toBeVisible();
});
