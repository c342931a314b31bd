import { expect } from "@playwright/test";
import { openShop, phone, post, test } from "../helpers";

test("a small phone keeps the branch, the sale and the result", async ({ open }) => {
  const page = await open(phone);
  await page.setViewportSize({ width: 360, height: 640 });
  const shop = await openShop(page);
  const north = await post(page, `${shop}/branches`, { name: "North" });
  const coupon = { name: "Welcome", discount: { kind: "amount", amount: 300 }, stock: 5, per_person: 1 };
  const template = await post(page, `${shop}/templates`, { ...coupon, audience: "code", public_code: "HELLO" });
  await post(page, `${shop}/templates/${template.id}/publish`);

  await page.goto(`${shop}/till?branch=${north.id}`);
  await page.getByRole("link", { name: "Till", exact: true }).click();
  await page.getByLabel("Code").fill("hello");
  await page.getByLabel("Code").press("Enter");
  await page.getByLabel("Bill").fill("12345681.90");
  await page.getByLabel("phone number").fill("212 736 5000");
  await page.getByRole("button", { name: "Show what to charge" }).click();
  const charge = page.locator(".charge strong");
  await page.locator("footer button").click();
  await expect(page.locator("html")).toHaveAttribute("lang", "zh-CN");
  await expect(charge).toHaveText("$12,345,678.90");
  await page.locator("footer button").click();

  await page.getByRole("button", { name: "Redeem" }).click();
  await expect(page.getByLabel("Code")).toBeFocused();
  await expect(page.getByRole("status")).toBeInViewport({ ratio: 1 });
  await expect(charge).toBeInViewport({ ratio: 1 });
  expect((await charge.boundingBox())?.height).toBeLessThan(50);
  await expect(page.locator(".pairs")).toContainText("Till · North");
  await page.goBack();
  await expect(page.locator(".face-name")).toHaveText("Welcome");
});
