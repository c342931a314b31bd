import { expect } from "@playwright/test";
import { phone, publish, signedIn, test } from "../helpers";

test("on a small phone a win leaves the coupon's name uncovered", async ({ open }) => {
  const [, drop] = await publish(await open(), { per_person: 2, stock: 5 });
  const shopper = await signedIn(await open(phone));
  await shopper.setViewportSize({ width: 320, height: 640 });
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.locator(".won img")).toBeVisible();

  const name = await shopper.locator(".face-name").boundingBox();
  const stub = await shopper.locator(".stub").boundingBox();
  expect((name?.y ?? Infinity) + (name?.height ?? 0)).toBeLessThanOrEqual(stub?.y ?? 0);
});
