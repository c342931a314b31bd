// The shop's own site is on localhost and Dibs is on 127.0.0.1, which browsers count as two sites.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Locator, type Page, expect } from "@playwright/test";
import { catchUp, hydrated, publish, signedIn, test as base, unfold } from "../helpers";

const narrow = { viewport: { width: 320, height: 640 } };

/** Adds `shopSite`, which serves a plain page with this body, and returns its address. */
const test = base.extend<{ shopSite: (body: string) => string }>({
  shopSite: async ({ locale }, use) => {
    const bodies: string[] = [];
    const server = createServer((request, response) => {
      const body = bodies[Number(request.url?.slice(1))] ?? "";
      response.setHeader("content-type", "text/html; charset=utf-8");
      response.end(`<!DOCTYPE html><html lang="${locale ?? ""}"><title>The shop</title>${body}</html>`);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    await use((body) => `http://localhost:${String(port)}/${String(bodies.push(body) - 1)}`);
    server.closeAllConnections();
    server.close();
  },
});

test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: ["--test-third-party-cookie-phaseout"] } });

/** Returns the line of HTML that the merchant's page of an offer shows. */
async function embedLine(merchant: Page, path: string): Promise<string> {
  await merchant.goto(path);
  await unfold(merchant, "Show it on your website");
  return merchant.locator(".embed-line").innerText();
}

/** Clicks a link, and returns the tab that it opens. */
async function follow(link: Locator): Promise<Page> {
  const [tab] = await Promise.all([link.page().context().waitForEvent("page"), link.click()]);
  return tab;
}

/** True if the document can keep a cookie of the kind that is meant for frames. */
function keepsCookies(): boolean {
  document.cookie = "probe=1; SameSite=None; Secure";
  return document.cookie.includes("probe=1");
}

test("a plain page on another site shows a drop and its stock, and wins a coupon", async ({ open, shopSite, javaScriptEnabled }) => {
  const [merchant, rival, shopper] = [await open(), await open(), await open(narrow)];
  const [template, drop] = await publish(merchant, { who: "anyone" });
  await shopper.goto(shopSite(await embedLine(merchant, template)));
  const embed = shopper.frameLocator("iframe");
  const grab = embed.getByRole("link", { name: "Grab" });
  await expect(embed.getByText("5 of 5 left")).toBeVisible();
  await expect(grab).toBeInViewport({ ratio: 0.99 });
  for (const page of [shopper, embed]) {
    expect(await page.locator("html").evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
  }
  // This comes before the tap, since Chromium may exempt a site whose tab was opened from here.
  if (javaScriptEnabled) expect(await embed.locator("html").evaluate(keepsCookies), "third-party cookies are blocked").toBe(false);

  await rival.goto(drop);
  await rival.getByRole("button", { name: "Grab" }).click();
  await expect(rival.getByText("You won!")).toBeVisible();
  await catchUp(embed.getByText("4 of 5 left"), javaScriptEnabled);

  const tab = await follow(grab);
  if (!javaScriptEnabled) await tab.getByRole("button", { name: "Grab" }).click();
  await expect(tab.getByText("You won!")).toBeVisible();
  await tab.goto(`${process.env.SITE_URL ?? ""}/wallet`);
  await expect(tab.getByRole("link", { name: "Lunch" })).toHaveCount(1);
  if (javaScriptEnabled) expect(await tab.evaluate(keepsCookies)).toBe(true);
});

test.describe(() => {
  test.skip(({ javaScriptEnabled }) => !javaScriptEnabled, "These are about what scripts do.");

  test("the frame counts down to the opening, and the page reads only public routes", async ({ open, shopSite }) => {
    const [merchant, shopper] = [await open(), await signedIn(await open({ ...narrow, locale: "zh-CN" }))];
    const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1_000).toISOString();
    const [template, drop] = await publish(merchant, { opens_at: inSeconds(1_800) });
    await shopper.goto(shopSite(await embedLine(merchant, template)));
    const embed = shopper.frameLocator("iframe");
    const timer = embed.getByRole("timer").locator("strong");
    await expect(timer).toHaveText(/^00:[23]\d:\d\d$/);
    await expect(timer).not.toHaveText(await timer.innerText());
    await expect(async () => {
      await expect(await merchant.request.patch(`/api/v1${template}`, { data: { opens_at: inSeconds(2) } })).toBeOK();
    }).toPass();
    await expect(embed.getByRole("link", { name: "立即抢" })).toBeVisible();
    await expect(timer).toHaveCount(0);

    const read = (path: string, options: { headers?: Record<string, string>; credentials?: "include" }) =>
      shopper.evaluate(
        ({ url, options }) => fetch(url, options).then((response) => response.text(), () => "refused"),
        { url: `${process.env.SITE_URL ?? ""}/api/v1${path}`, options },
      );
    expect(await read(drop, {})).toContain('"remaining":5');
    // This header takes a preflight.
    expect(await read(drop, { headers: { "content-type": "application/json" } })).toContain('"remaining":5');
    expect(await read(drop, { credentials: "include" })).toBe("refused");
    expect(await read("/wallet", {})).toBe("refused");
  });

  test("neither a bare link nor a signed-in shopper's tap in the frame claims anything", async ({ open, shopSite }) => {
    const [merchant, stranger, member] = [await open(), await open(), await signedIn(await open())];
    const [template, drop] = await publish(merchant, { who: "anyone" });
    const bare = `<a href="${process.env.SITE_URL ?? ""}${drop}?from=embed" target="_blank">Bare link</a>`;
    const site = shopSite(bare + (await embedLine(merchant, template)));
    for (const page of [stranger, member]) await page.goto(site);
    const embed = member.frameLocator("iframe");
    await expect(embed.locator("html[data-hydrated]")).toBeAttached();
    const links = [stranger, member].map((page) => page.getByRole("link", { name: "Bare link" }));
    const tabs: Page[] = [];
    for (const link of [...links, embed.getByRole("link", { name: "Grab" })]) tabs.push(await follow(link));
    for (const tab of tabs) {
      await hydrated(tab);
      // A press before the wasm runs would have left this address.
      await expect(tab).toHaveURL(/from=embed$/);
      await expect(tab.getByRole("button", { name: "Grab", exact: true })).toBeEnabled();
    }
    expect(await (await merchant.request.get(`/api/v1${template}`)).json()).toMatchObject({ issued: 0 });
    await tabs[2]?.getByRole("button", { name: "Grab" }).click();
    await expect(embed.getByText("4 of 5 left")).toBeVisible();
  });
});
