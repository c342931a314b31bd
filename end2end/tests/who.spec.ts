// Follows each kind of shopper from a link to a coupon, on the site that can send both mail and texts.
import { type BrowserContextOptions, type Page, expect } from "@playwright/test";
import { askForCode, enterCode, forMembers, newAddress, newNumber, prove } from "../getting-in";
import { test as base, hydrated, openShop, phone, post, publishIn } from "../helpers";

interface Shop {
  merchant: Page;
  path: string;
  /** Publishes a drop, and returns the path of its page. */
  drop: (fields: object) => Promise<string>;
  /** Returns the API's path of the template behind a drop's page. */
  template: (drop: string) => string;
  /** Opens a link on a phone that has no cookies. */
  visit: (link: string) => Promise<Page>;
}

const test = base.extend<{ shop: Shop }>({
  shop: async ({ open, javaScriptEnabled }, use) => {
    const options: BrowserContextOptions = { ...phone, baseURL: process.env.MAIL_SITE_URL };
    const merchant = await open(options);
    const path = await openShop(merchant);
    const visit = async (link: string): Promise<Page> => {
      const page = await open(options);
      await page.goto(link);
      if (javaScriptEnabled) await hydrated(page);
      return page;
    };
    const template = (drop: string): string => `/api/v1${path}${drop.replace("drops", "templates")}`;
    await use({ merchant, path, drop: async (fields) => (await publishIn(merchant, path, fields))[1], template, visit });
  },
});

const inAnHour = (): string => new Date(Date.now() + 3600_000).toISOString();
const qrCode = (page: Page) => page.locator(".won").getByRole("img", { name: "QR code" });
const grab = (page: Page) => page.getByRole("button", { name: "Grab" });

async function read(shop: Shop, path: string): Promise<{ url: string; issued: number }> {
  return (await (await shop.merchant.request.get(path)).json()) as { url: string; issued: number };
}

test("anyone gets from the short link to the QR code in one tap, and keeps it by a code", async ({ shop, javaScriptEnabled }) => {
  const drop = await shop.drop({ who: "anyone" });
  const { url } = await read(shop, `${shop.template(drop)}/link`);
  const shopper = await shop.visit(url);
  expect(await shopper.context().cookies()).toEqual([]);
  await expect(shopper.getByRole("textbox")).toHaveCount(0);
  const posts: string[] = [];
  shopper.on("request", (request) => {
    if (request.method() === "POST") posts.push(new URL(request.url()).pathname);
  });

  await expect(grab(shopper)).toBeInViewport({ ratio: 1 });
  await grab(shopper).click();
  await expect(qrCode(shopper)).toBeInViewport({ ratio: 1 });
  expect(posts).toEqual(javaScriptEnabled ? ["/fn/ticket", "/fn/grab"] : [drop, drop]);
  await expect(shopper.getByText("it lives only in this browser")).toBeVisible();
  const code = await shopper.locator(".won .code").innerText();

  await shopper.getByRole("link", { name: "Show coupon" }).click();
  await expect(shopper.locator(".pass .code")).toHaveText(code);
  await shopper.goBack();
  await expect(qrCode(shopper)).toBeVisible();
  await shopper.goto(url);
  await expect(qrCode(shopper)).toBeVisible();

  await prove(shopper, newAddress());
  await expect(shopper.getByText("Saved to your account")).toBeVisible();
  await expect(shopper.locator(".won .code")).toHaveText(code);
  await expect(shopper.getByRole("textbox")).toHaveCount(0);
});

test("a stranger's double tap wins one coupon, which their browser holds", async ({ shop }) => {
  const drop = await shop.drop({ who: "anyone", per_person: 3 });
  const shopper = await shop.visit(drop);
  await grab(shopper).dblclick();
  await expect(qrCode(shopper)).toBeVisible();
  await shopper.goto(drop);
  await expect(shopper.locator(".won .code")).toHaveCount(1);
  expect((await read(shop, shop.template(drop))).issued).toBe(1);
});

test("an email address and six digits are typed in the countdown, through every detour", async ({ shop, javaScriptEnabled }) => {
  const drop = await shop.drop({ who: "email", opens_at: inAnHour() });
  const [shopper, mistyped] = [await shop.visit(drop), newAddress()];
  await askForCode(shopper, mistyped);
  await shopper.getByRole("button", { name: "Use another address" }).click();
  await expect(shopper.getByLabel("Email address")).toHaveValue(mistyped);
  const code = await askForCode(shopper, newAddress());
  await shopper.goBack();
  await expect(shopper.getByLabel("Email address")).toBeVisible();
  await shopper.goForward();
  await expect(shopper.getByLabel("6-digit code")).toBeVisible();
  await shopper.reload();
  await expect(shopper.getByRole("textbox")).toHaveAttribute("autocomplete", "one-time-code");
  if (javaScriptEnabled) await expect(shopper.getByRole("timer")).toContainText(/00:5\d:\d\d/);

  const otherTab = await shopper.request.get(shopper.url());
  expect(await otherTab.text()).toContain("one-time-code");
  await enterCode(shopper, code === "000000" ? "000001" : "000000");
  await expect(shopper.getByText("That code isn’t right.")).toBeVisible();
  await enterCode(shopper, code);
  await expect(grab(shopper)).toBeDisabled();

  await shop.merchant.request.patch(shop.template(drop), { data: { opens_at: null } });
  if (!javaScriptEnabled) await shopper.reload();
  await grab(shopper).click();
  await expect(qrCode(shopper)).toBeVisible();
});

for (const [who, label, contact] of [
  ["phone", "Mobile number", newNumber],
  ["account", "Email address or mobile number", newAddress],
] as const) {
  test(`on an open drop for ${who}, the code alone wins the coupon`, async ({ shop }) => {
    const drop = await shop.drop({ who });
    const shopper = await shop.visit(drop);
    await expect(shopper.getByRole("textbox")).toHaveAccessibleName(label);
    await prove(shopper, contact());
    await expect(qrCode(shopper)).toBeVisible();
    expect(new URL(shopper.url()).pathname).toBe(drop);
  });
}

test("a member is told which address is not on the list, and wins with another", async ({ shop }) => {
  const [listed, other] = [newNumber(), newAddress()];
  const shopper = await shop.visit(await shop.drop(await forMembers(shop.merchant, shop.path, `phone:${listed}`)));
  await prove(shopper, other);
  await expect(shopper.getByText(`${other} isn’t on the member list of Corner Café`)).toBeVisible();
  await prove(shopper, listed);
  await expect(qrCode(shopper)).toBeVisible();
});

test("a shop's sign-in link brings a member to its drop with nothing to type", async ({ shop, open, javaScriptEnabled }) => {
  const next = await shop.drop(await forMembers(shop.merchant, shop.path, "customer:1042"));
  const link = (await post(shop.merchant, `${shop.path}/sign-in-links`, { customer: "1042", next })) as { id: string; url?: string };
  const shopper = await open(phone);
  await shopper.goto(link.url ?? "", { waitUntil: "commit" });
  if (!javaScriptEnabled) await shopper.getByRole("button", { name: "Continue" }).click();
  await grab(shopper).click();
  await expect(qrCode(shopper)).toBeVisible();
});

test("Remind me leads a stranger through a code, and sets the reminder", async ({ shop }) => {
  const shopper = await shop.visit(await shop.drop({ who: "anyone", opens_at: inAnHour() }));
  await shopper.getByRole("button", { name: "Remind me" }).click();
  await prove(shopper, newAddress());
  await expect(shopper.getByText("We’ll email you shortly before it opens.")).toBeVisible();
});
