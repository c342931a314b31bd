import { expect } from "@playwright/test";
import { publish, test } from "../helpers";

test("a long amount stays on one line of the narrowest phone", async ({ open }) => {
  const [, drop] = await publish(await open(), { discount: { kind: "amount", amount: 123_456_750 } });
  const shopper = await open({ viewport: { width: 320, height: 640 } });
  await shopper.goto(drop);
  const worth = shopper.locator(".face-worth");
  await expect(worth).toHaveText("$1,234,567.50 off");
  const lines = await worth.evaluate((element) => {
    const amount = element.ownerDocument.createRange();
    amount.setStart(element.firstChild ?? element, 0);
    amount.setEnd(element.firstChild ?? element, "$1,234,567.50".length);
    return amount.getClientRects().length;
  });
  expect(lines).toBe(1);
});
