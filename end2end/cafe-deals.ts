// Gives the café an automatic offer and codes of its own, for the test that visits every page.
import { type Page, expect } from "@playwright/test";
import { type Paths, type View, type Visits, grab, long } from "./cafe";
import { awaitAnswer, publishIn } from "./helpers";

const PRESETS = ["one-free", "second-cup", "every", "tiers", "price"];

/** Opens a preset's form, and tries a cart that is large enough for any of them. */
function triedCart(shop: string, preset: string): View {
  return async (page) => {
    await page.goto(`${shop}/templates/new?goal=${preset}`);
    if (preset === "price") await page.locator("#unit_price").fill("9.90");
    await page.locator("[name=try_price_1]").fill("45");
    await page.locator("[name=try_quantity_1]").fill("3");
    await page.locator("[name=try_quantity_1]").press("Enter");
    await expect(page.locator(".trial-result dl")).toBeVisible();
  };
}

export async function seedDeals(merchant: Page, { shop, branch }: Paths, shopper: Page): Promise<Visits[]> {
  const discount = { kind: "buy_get", buy: 1, get: 1, percent: 50 };
  const fields = { name: long("Second cup"), audience: "automatic", discount, stock: 1000, per_person: null, budget: 50_000 };
  const [automatic] = await publishIn(merchant, shop, fields);
  const till = `${shop}/till?branch=${branch}`;
  const items = `${till}&offer=${automatic.split("/").at(-1) ?? ""}`;

  const link = "https://store.example/discount/{code}";
  const [template, drop] = await publishIn(merchant, shop, { name: long("Web shop"), stock: 0, own_codes: true, own_code_link: link });
  // The repeated code gives the upload a skipped row.
  const file = { name: `${long("codes")}.csv`, mimeType: "text/csv", buffer: Buffer.from(`Code\n${"SPRING-2X4K9WM7Q1Z\n".repeat(2)}`) };
  const response = await merchant.request.post(`/api/v1${template}/own-codes`, { multipart: { file } });
  await expect(response).toBeOK();
  const upload = `${template}/own-codes/${((await response.json()) as { id: string }).id}`;
  await awaitAnswer(merchant, upload, { status: "done", added: 1, failed: 1 });
  const { code = "" } = await grab(shopper, drop, "claims");

  const merchants = {
    ...Object.fromEntries(PRESETS.map((preset) => [`new-${preset}`, triedCart(shop, preset)])),
    automatic,
    "till-offers": `${till}&step=offers`,
    "till-items": items,
    "till-items-charge": `${items}&step=charge&price1=4.50&price2=4`,
    "own-template": template,
    "own-codes": `${template}/own-codes`,
    "own-upload": upload,
  };
  return [
    [merchant, merchants],
    [shopper, { "own-coupon": `/c/${code}` }],
  ];
}
