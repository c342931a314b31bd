import { expect } from "@playwright/test";
import { closeDraw, hydrated, post, publish, signedIn, test } from "../helpers";

const small = { viewport: { width: 360, height: 640 } };
const inAnHour = (): string => new Date(Date.now() + 3600_000).toISOString();

test("Grab is on the first screen, and follows a raised limit, a win elsewhere and an ended session", async ({ open }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(small))];
  const [template, drop] = await publish(merchant, { name: "Long name ".repeat(10).trim(), min_spend: 2000 });
  const raiseLimit = (per_person: number) => merchant.request.patch(`/api/v1${template}`, { data: { per_person } });
  const grab = shopper.getByRole("button", { name: "Grab" });
  await shopper.goto(drop);
  await hydrated(shopper);
  await expect(grab).toBeInViewport({ ratio: 1 });
  await grab.click();
  await expect(grab).toBeHidden();

  await raiseLimit(2);
  await expect(grab).toHaveText("Grab another");
  await post(shopper, `${drop}/claims`, await post(shopper, `${drop}/tickets`));
  await grab.click();
  await expect(shopper.locator(".won .code")).toHaveCount(2);
  await expect(grab).toBeHidden();

  await shopper.request.delete("/api/v1/session");
  await raiseLimit(3);
  await grab.click();
  await expect(shopper.getByRole("link", { name: "Sign in with a password" })).toBeVisible();
});

test("a coupon's whole code fits at 320 px", async ({ open }) => {
  const [, drop] = await publish(await open());
  const shopper = await signedIn(await open({ viewport: { width: 320, height: 640 } }));
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.locator(".won .code")).toBeInViewport({ ratio: 1 });
  await shopper.getByRole("link", { name: "Show coupon" }).click();
  await expect(shopper.locator(".pass .code")).toBeInViewport({ ratio: 1 });
});

test("an open page drops Remind me at the opening, and shows a draw's result by itself", async ({ open }) => {
  const [merchant, visitor] = [await open(), await open(small)];
  const [template, drop] = await publish(merchant, { allocation: "draw", opens_at: inAnHour(), closes_at: "2999-01-01 10:00" });
  await visitor.goto(drop);
  await hydrated(visitor);
  await expect(visitor.getByRole("button", { name: "Remind me" })).toBeVisible();
  await merchant.request.patch(`/api/v1${template}`, { data: { opens_at: null } });
  await expect(visitor.getByRole("button", { name: "Remind me" })).toBeHidden();
  await closeDraw(merchant, template);
  await expect(visitor.getByText("The winners have been drawn")).toBeVisible();
});
