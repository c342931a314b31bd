// Gives the café an apron in sizes, which it sells by card, ships and raffles, for the test that visits every page.
import { type Page, expect } from "@playwright/test";
import { type Visits, grab, inHours, long, put } from "./cafe";
import { awaitAnswer, post } from "./helpers";
import { newStripeKey } from "./stripe";

const SIZES = [{ label: "S" }, { label: "M" }, { label: "L" }, { label: "Extra large, with long straps", sku: "APRON-XL" }];
const SKUS = ["APRON-S", "APRON-M", "APRON-L", "APRON-XL"];
const ADDRESS = { name: "Ana Lee", lines: [`1 ${"Wm".repeat(20)} Street`], city: "Albany", region: "NY", postal_code: "12207", country: "US" };

/** Publishes a sale with one unit of each size. Returns its public path, and its offers' paths in the order of `SIZES`. */
async function sell(merchant: Page, shop: string, perPerson: number, fields: object): Promise<[string, string[]]> {
  const offers = SKUS.map((sku) => ({ sku, price: 2400, stock: 1, per_person: perPerson }));
  const times = { opens_at: inHours(-1), closes_at: inHours(3), pay_within_seconds: 3600 };
  const sale = `/flash-sales/${(await post(merchant, `${shop}/flash-sales`, { name: long("Aprons"), ...times, offers, ...fields })).id}`;
  const published = (await post(merchant, `${shop}${sale}/publish`)) as { id: string; offers?: { id: string }[] };
  return [sale, (published.offers ?? []).map(({ id }) => `/offers/${id}`)];
}

/** Orders one unit, and returns the order's path. */
async function order(buyer: Page, offer: string): Promise<string> {
  return `/orders/${(await grab(buyer, offer, "orders")).id}`;
}

/** `shopper` must have a verified address, and `visitor` no session. */
export async function seedGoods(merchant: Page, shop: string, shopper: Page, visitor: Page): Promise<Visits[]> {
  await put(merchant, `${shop}/payments`, { stripe_secret_key: newStripeKey() });
  const apron = { sku: "APRON", name: long("Linen apron"), price: 3600, stock: 5, description: long("Washed linen,"), sizes: SIZES };
  const product = (await post(merchant, `${shop}/products`, apron)).id;
  const picture = { name: "apron.png", mimeType: "image/png", buffer: await visitor.screenshot() };
  for (let count = 0; count < 2; count++) {
    await expect(await merchant.request.post(`/api/v1${shop}/products/APRON-S/pictures`, { multipart: { picture } })).toBeOK();
  }

  const [sale, [small = "", medium = "", large = ""]] = await sell(merchant, shop, 2, { delivery: "shipping", shipping_fee: 800, ships_to: ["US", "CA"] });
  // The owner buys one to the shopper's address, which flags both orders.
  const [paid, unaddressed, unpaid] = [await order(shopper, small), await order(shopper, medium), await order(merchant, large)];
  await put(shopper, `${paid}/address`, ADDRESS);
  await put(merchant, `${unpaid}/address`, ADDRESS);
  const { url = "" } = (await post(shopper, `${paid}/payment`)) as { id: string; url?: string };
  await expect(await shopper.request.post(url)).toBeOK();
  await awaitAnswer(merchant, `${shop}${paid}`, { status: "paid" });

  const [, [raffled = ""]] = await sell(merchant, shop, 1, { allocation: "draw" });
  await grab(shopper, raffled, "entries");

  const merchants = {
    payments: `${shop}/payments`,
    "product-sizes": `${shop}/products/${product}`,
    "sale-sizes": `${shop}${sale}`,
    "shared-addresses": `${shop}${sale}/shared-addresses`,
    "one-paid-order": `${shop}${paid}`,
    "to-pack": `${shop}/packing`,
    "packing-list": `${shop}/packing/print`,
    "tracking-upload": `${shop}/packing/tracking`,
    "raffle-entrants": `${shop}${raffled.replace("offers", "draws")}/entrants`,
  };
  return [
    [merchant, merchants],
    [shopper, { "order-address": unaddressed, "order-paid": paid, "raffle-entry": raffled }],
    [visitor, { "size-picker": sale, "size-sold-out": small }],
  ];
}
