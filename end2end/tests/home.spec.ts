import { expect } from "@playwright/test";
import { post, publish, test } from "../helpers";

test("on a small phone, Home shows its main action at once and a bar's values at a touch", async ({ open }) => {
  const merchant = await open({ viewport: { width: 320, height: 568 }, hasTouch: true });
  const [template, drop] = await publish(merchant);
  await post(merchant, `${drop}/claims`, await post(merchant, `${drop}/tickets`));
  await merchant.goto(template.replace(/\/templates\/.*/, ""));
  await expect(merchant.getByRole("link", { name: "New offer" })).toBeInViewport();
  const menu = merchant.locator("nav.sections");
  await expect(menu.getByRole("link")).toHaveText(["Home", "Offers", "Customers", "Orders", "Till", "Settings"]);
  await expect(menu).toBeInViewport();
  expect((await menu.boundingBox())?.y).toBeGreaterThan(480);

  const today = merchant.locator(".chart-bar").last();
  await expect(today.locator("p")).toBeHidden();
  await today.tap();
  await expect(today.locator("p")).toBeVisible();
  await expect(today.locator("p")).toContainText("Issued 1");

  await merchant.setViewportSize({ width: 1280, height: 800 });
  await expect(merchant.locator("header.side")).toHaveCSS("height", "800px");
});
