// Provides the `test` fixture and the steps that tests share. Each user gets a separate browser context.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { type BrowserContextOptions, type Locator, type Page, test as base, expect } from "@playwright/test";

export const password = "correct horse";
export const phone = { viewport: { width: 375, height: 720 } };

type Open = (options?: BrowserContextOptions) => Promise<Page>;

/**
 * Extends Playwright's `test` with `open`, which returns a page with no cookies. Any script error,
 * CSP violation or missing translation on such a page fails the test.
 */
export const test = base.extend<{ open: Open }>({
  open: async ({ browser, javaScriptEnabled }, use) => {
    const pages: Page[] = [];
    const errors: string[] = [];
    await use(async (options) => {
      const baseURL = process.env.SITE_URL;
      const page = await browser.newPage({ baseURL, javaScriptEnabled, ...options });
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) errors.push(message.text());
      });
      page.on("response", (response) => {
        if (response.request().resourceType() !== "document") return;
        const check = (html: string) => errors.push(...(html.match(/Unknown localization[^<]*/g) ?? []));
        // A redirect has no body.
        response.text().then(check, () => undefined);
      });
      pages.push(page);
      return page;
    });
    await Promise.all(pages.map((page) => page.close()));
    expect(errors).toEqual([]);
  },
});

export function newName(): string {
  return `u-${randomUUID().slice(0, 8)}`;
}

/** Posts JSON to the API as the user of `page`, expects success, and returns the answer. */
export async function post(page: Page, path: string, data: object = {}): Promise<{ id: string }> {
  const response = await page.request.post(`/api/v1${path}`, { data });
  await expect(response).toBeOK();
  return (await response.json()) as { id: string };
}

/** Gets JSON from the API as the user of `page`, until it has these fields. */
export async function awaitAnswer(page: Page, path: string, fields: Record<string, unknown>): Promise<void> {
  await expect.poll(async (): Promise<unknown> => (await page.request.get(`/api/v1${path}`)).json()).toMatchObject(fields);
}

/** Signs `page` in to a new account, and returns it. */
export async function signedIn(page: Page): Promise<Page> {
  await post(page, "/accounts", { username: newName(), password });
  return page;
}

/** Runs a `dibs` command on the test site's data folder, and returns what it printed. */
export async function dibs(...args: string[]): Promise<string> {
  const binary = process.env.DIBS_BINARY ?? "../target/debug/dibs";
  return (await promisify(execFile)(binary, [...args, "--data-dir", process.env.SITE_FOLDER ?? ""])).stdout.trim();
}

/** Signs `page` in to a new account with a verified email address, and returns it. */
export async function verified(page: Page): Promise<Page> {
  const [name = "", value = ""] = (await dibs("seed-shoppers", "1")).split(/=(.*)/);
  await page.context().addCookies([{ name, value, url: process.env.SITE_URL ?? "" }]);
  return page;
}

/** Creates an account through the browser, starting from the sign-in page. */
export async function register(page: Page, username: string = newName()): Promise<void> {
  await page.getByRole("link", { name: "Create an account" }).click();
  await page.getByLabel("Username").fill(username);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Create account" }).click();
}

/** Signs `merchant` in to a new account, opens a shop, and returns the shop's path. */
export async function openShop(merchant: Page): Promise<string> {
  const shop = { name: "Corner Café", currency: "USD", time_zone: "Asia/Shanghai", country: "US" };
  return `/shops/${(await post(await signedIn(merchant), "/shops", shop)).id}`;
}

/** Opens a shop and publishes a drop. Returns the paths of the template's page and the drop's page. */
export async function publish(merchant: Page, fields: object = {}): Promise<[string, string]> {
  return publishIn(merchant, await openShop(merchant), fields);
}

/** Publishes a drop in `shop`, and returns the same paths. */
export async function publishIn(merchant: Page, shop: string, fields: object): Promise<[string, string]> {
  const templates = `${shop}/templates`;
  const defaults = { name: "Lunch", discount: { kind: "amount", amount: 300 }, stock: 5, per_person: 1 };
  const { id } = await post(merchant, templates, { ...defaults, ...fields });
  await post(merchant, `${templates}/${id}/publish`);
  return [`${templates}/${id}`, `/drops/${id}`];
}

/** Moves a draw's closing to a moment from now, and waits for it. `template` is its page's path. */
export async function closeDraw(merchant: Page, template: string): Promise<void> {
  const path = `/api/v1${template}`;
  await expect(async () => {
    await expect(await merchant.request.patch(path, { data: { closes_at: new Date(Date.now() + 500).toISOString() } })).toBeOK();
  }).toPass();
  await expect.poll(async () => (await merchant.request.get(path)).text()).toContain('"phase":"closed"');
}

/** Opens the folded part of a form that has this title. */
export async function unfold(page: Page, title: string): Promise<void> {
  await page.locator(".fold > summary", { hasText: title }).click();
}

/** Waits until the page's wasm has loaded and its islands are interactive. */
export async function hydrated(page: Page): Promise<void> {
  await expect(page.locator("html[data-hydrated]")).toBeAttached();
}

/**
 * Waits until an open page shows what somebody else has changed. With JavaScript it must do so by itself.
 * Without, it is reloaded, and more than once if need be, since the server caches stock for a moment.
 */
export async function catchUp(shown: Locator, javaScriptEnabled: boolean): Promise<void> {
  if (javaScriptEnabled) return expect(shown).toBeVisible();
  await expect(async () => {
    await shown.page().reload();
    await expect(shown).toBeVisible({ timeout: 500 });
  }).toPass({ timeout: 20_000 });
}

/** Goes to `url` from a page that is due to reload by itself, since that reload can interrupt the first attempt. */
export async function gotoDespiteReload(page: Page, url: string): Promise<void> {
  await expect(() => page.goto(url)).toPass({ timeout: 20_000 });
}

/** Invites a cashier, who makes an account and ends up at the till. */
export async function inviteCashier(merchant: Page, shop: string, cashier: Page, branch?: string): Promise<Page> {
  await merchant.goto(`${shop}/staff`);
  if (branch) await merchant.getByRole("checkbox", { name: branch }).check();
  await merchant.getByRole("button", { name: "Make a link" }).click();
  await cashier.goto(await merchant.locator(".url").innerText());
  await register(cashier);
  await cashier.getByRole("button", { name: "Join" }).click();
  await expect(cashier.getByRole("heading", { name: "Till" })).toBeVisible();
  return cashier;
}
