import { expect } from "@playwright/test";
import { hydrated, newName, password, phone, publish, register, test } from "../helpers";

/** Formats a time as the merchant would type it, in the shop's time zone (Shanghai). */
function shopTime(secondsFromNow: number): string {
  const local = new Date(Date.now() + (8 * 3600 + secondsFromNow) * 1000).toISOString();
  return local.slice(0, 19).replace(/:00$/, "");
}

test("a merchant publishes, a shopper waits and wins, and the next is told sold out", async ({
  open,
  javaScriptEnabled,
}) => {
  const merchant = await open();
  await merchant.goto("/shops/new");
  await register(merchant);
  await merchant.getByLabel("Shop name").fill("Corner Café");
  await merchant.getByLabel("Country").selectOption("CN");
  await merchant.getByLabel("Currency").selectOption("CNY");
  await merchant.getByLabel("Time zone").selectOption("Asia/Shanghai");
  await merchant.getByRole("button", { name: "Open shop" }).click();
  await merchant.getByRole("link", { name: "New offer" }).first().click();
  await merchant.getByRole("link", { name: "Give to the first to come" }).click();
  await merchant.getByLabel("Name", { exact: true }).fill("Monday coffee");
  await merchant.getByLabel("Amount", { exact: true }).fill("12.50");
  await merchant.getByLabel("How many").fill("1");
  await merchant.getByLabel("Later").check();
  await merchant.getByLabel("Opens").fill(shopTime(3600));
  await merchant.getByRole("button", { name: "Publish" }).click();
  await expect(merchant.getByRole("img", { name: "link as a QR code" })).toBeVisible();
  const link = await merchant.getByRole("link", { name: "/monday-coffee" }).innerText();

  const [winner, late] = [await open(phone), await open(phone)];
  await winner.goto("/");
  await winner.locator(`a[href="${new URL(link).pathname}"]`).click();
  await expect(winner).toHaveURL(link);
  await expect(winner).toHaveTitle("Monday coffee · Corner Café");
  const grab = winner.getByRole("button", { name: "Grab" });
  await expect(grab).toBeDisabled();
  if (javaScriptEnabled) await expect(winner.getByRole("timer")).toContainText(/00:5\d:\d\d/);

  // The opening time is moved up only now, so that a slow machine still sees the countdown above.
  await merchant.getByRole("link", { name: "Edit" }).click();
  await merchant.getByLabel("Opens").fill(shopTime(6));
  await merchant.getByRole("button", { name: "Save" }).click();
  await expect(merchant.getByRole("link", { name: "Edit" })).toBeVisible();
  await winner.reload();
  await expect(grab).toBeEnabled();

  // Block this page's stock updates, so that Grab stays enabled after the last coupon has gone.
  await late.route("**/fn/drop?*", (route) => route.abort());
  await late.goto(link);
  if (javaScriptEnabled) await hydrated(late);

  await grab.click();
  await expect(winner.getByText("You won!")).toBeVisible();
  await expect(winner.getByRole("img", { name: "QR code" })).toBeInViewport({ ratio: 1 });
  await expect(grab).toBeHidden();
  const code = await winner.locator(".won .code").innerText();
  await winner.getByRole("link", { name: "Wallet" }).click();
  await winner.getByRole("link", { name: "Monday coffee" }).click();
  const coupon = winner.getByRole("article");
  await expect(coupon).toContainText("¥12.50 off");
  await expect(coupon).toContainText(code);
  await expect(coupon.getByRole("img", { name: "QR code" })).toBeVisible();

  await late.getByRole("button", { name: "Grab" }).click();
  await expect(late.getByText("Sold out")).toBeVisible();
  await late.goto(link);
  await expect(late.getByText("Sold out")).toBeVisible();
  await expect(late.getByRole("button", { name: "Grab" })).toBeDisabled();

  await merchant.reload();
  await expect(merchant.getByRole("row", { name: "Guest" })).toContainText(code);
});

test("signing in leads back to the drop, and the language switch is remembered", async ({ open }) => {
  const [, drop] = await publish(await open());
  const shopper = await open({ ...phone, locale: "zh-CN" });
  const username = newName();
  await (await open()).request.post("/api/v1/accounts", { data: { username, password } });

  await shopper.goto(drop);
  await shopper.getByRole("link", { name: "用密码登录" }).click();
  await shopper.getByLabel("用户名").fill(username);
  await shopper.getByLabel("密码").fill("a wrong guess");
  await shopper.getByRole("button", { name: "登录" }).click();
  await expect(shopper.getByRole("alert")).toHaveText("用户名或密码错误。");
  await shopper.getByLabel("密码").fill(password);
  await shopper.getByRole("button", { name: "登录" }).click();
  await shopper.getByRole("button", { name: "立即抢" }).click();
  await expect(shopper.getByText("抢到了")).toBeVisible();

  await shopper.getByRole("button", { name: "English" }).click();
  await shopper.getByRole("link", { name: "Show coupon" }).click();
  await expect(shopper.getByRole("heading", { name: "Private link" })).toBeVisible();
  await shopper.getByRole("link", { name: "Account" }).click();
  await shopper.locator("summary", { hasText: "Change password" }).click();
  await shopper.getByLabel("Current password").fill(password);
  await shopper.getByLabel("New password").fill("battery staple");
  await shopper.getByRole("button", { name: "Change password" }).click();
  await expect(shopper.getByRole("status")).toContainText("Password changed");
  await shopper.getByRole("button", { name: "Sign out" }).click();
  await expect(shopper.getByRole("link", { name: "Sign in" })).toBeVisible();
});
