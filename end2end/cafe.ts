// Seeds a café with enough data that no page is empty, for the test that visits every page.
import { type Page, expect } from "@playwright/test";
import { closeDraw, dibs, newName, password, post } from "./helpers";

/** One thing to look at: a page's path, or the steps to a state that has no path of its own. */
export type View = string | ((page: Page) => Promise<void>);

/** A browser, and what it looks at, by name and in order. */
export type Visits = [Page, Record<string, View>];

/** These map a name for each page to its path, by who can open the page. */
export interface Paths {
  /** The shop's own path, and the id of one of its branches. */
  shop: string;
  branch: string;
  merchant: Record<string, string>;
  shopper: Record<string, string>;
}

export const inHours = (hours: number): string => new Date(Date.now() + hours * 3600_000).toISOString();

/** Fills a name up to the limit of 100 characters, partly with one word that is wider than a phone. */
export const long = (name: string): string => `${name} ${"Wm".repeat(20)} and as many more words as the limit on a name has room for`.slice(0, 100).trim();

export async function put(page: Page, path: string, data: object): Promise<void> {
  await expect(await page.request.put(`/api/v1${path}`, { data })).toBeOK();
}

/** Gets a ticket for the drop or offer at `path`, and spends it on a claim, a draw entry or an order. */
export async function grab(shopper: Page, path: string, action: string): Promise<{ id: string; code?: string }> {
  return post(shopper, `${path}/${action}`, await post(shopper, `${path}/tickets`));
}

/**
 * Creates the café and returns the paths of its pages. `merchant` gets a new account, which owns the
 * shop and is also the operator. `shopper` must already be signed in and verified.
 */
export async function seedCafe(merchant: Page, shopper: Page): Promise<Paths> {
  const username = newName();
  await post(merchant, "/accounts", { username, password });
  const recovered = (await dibs("account", "recover", username, "--operator")).split(" ").at(-1);
  await post(merchant, "/session", { login: username, password: recovered });
  const input = { name: long("Corner Café"), currency: "USD", time_zone: "America/New_York", country: "US" };
  const shopId = (await post(merchant, "/shops", input)).id;
  const shop = `/shops/${shopId}`;
  await merchant.request.patch(`/api/v1${shop}`, { data: { colour: "#14634a" } });
  const branch = (await post(merchant, `${shop}/branches`, { name: long("Harbour Street") })).id;
  await post(merchant, `${shop}/branches`, { name: "Station" });
  await post(merchant, `${shop}/invitations`, { role: "manager", branches: [branch] });
  await post(merchant, `${shop}/api-keys`, { name: long("Web shop") });

  const publish = async (name: string, fields: object = {}): Promise<string> => {
    const defaults = { name: long(name), discount: { kind: "amount", amount: 300 }, stock: 200, per_person: 1 };
    const { id } = await post(merchant, `${shop}/templates`, { ...defaults, ...fields });
    await post(merchant, `${shop}/templates/${id}/publish`);
    return id;
  };
  const lunch = await publish("Lunch on us", { min_spend: 1200, per_person: 2, terms: "One coupon a visit." });
  const soon = await publish("Flat white, any size", { discount: { kind: "free_item" }, opens_at: inHours(2) });
  const draw = { allocation: "draw", stock: 5, opens_at: inHours(-2), closes_at: inHours(9) };
  const [drawing, drawn] = [await publish("Birthday cake", draw), await publish("Tasting evening", draw)];
  const { code = "" } = await grab(shopper, `/drops/${lunch}`, "claims");
  await grab(shopper, `/drops/${drawn}`, "entries");
  await closeDraw(merchant, `${shop}/templates/${drawn}`);
  const plan = { template_id: lunch, weekdays: ["mon", "wed"], time: "10:00", stock: 100, open_minutes: 60 };
  const series = (await post(merchant, `${shop}/series`, plan)).id;
  await put(merchant, `${shop}/coupons/1`, { template_id: lunch, holder: "customer:1042" });
  const address = `email:${"a".repeat(60)}@${"b".repeat(40)}.example`;
  await put(merchant, `${shop}/coupons/2`, { template_id: lunch, holder: address });
  const given = (await (await merchant.request.get(`/api/v1${shop}/coupons?holder=customer:1042`)).json()) as {
    items: { code: string }[];
  };
  const lines = [{ id: "1", sku: "SOUP", quantity: 2, unit_price: 900 }];
  await put(merchant, `${shop}/redemptions/web-1`, { codes: [given.items[0]?.code], lines, branch });
  const redemption = (await post(merchant, `${shop}/redemptions/web-1/confirm`)).id;

  const file = { name: `${long("regulars")}.csv`, mimeType: "text/csv", buffer: Buffer.from("email\na@x.example\nnot one") };
  const send = async (draft: boolean): Promise<string> => {
    const multipart = { template_id: lunch, draft, notify: true, file };
    return ((await (await merchant.request.post(`/api/v1${shop}/distributions`, { multipart })).json()) as { id: string }).id;
  };
  const [list, draft] = [await send(false), await send(true)];
  const club = `${shop}/member-lists/${(await post(merchant, `${shop}/member-lists`, { name: long("Coffee club") })).id}`;
  await put(merchant, `${club}/members/${address}`, {});
  const rows = `Member ID,Email,Phone,Newsletter\n${"7".repeat(100)},a@x.example,202-555-0143,no\n8,not@one,,`;
  const enrol = async (draft: boolean): Promise<string> => {
    const response = await merchant.request.post(`/api/v1${club}/uploads`, { multipart: { draft, file: { ...file, buffer: Buffer.from(rows) } } });
    return `${club}/uploads/${((await response.json()) as { id: string }).id}`;
  };
  const [enrolled, toEnrol] = [await enrol(false), await enrol(true)];
  const product = (await post(merchant, `${shop}/products`, { sku: "MUG", name: long("Stoneware mug"), price: 2400, stock: 40 })).id;
  const offers = [{ sku: "MUG", price: 1200, stock: 20, per_person: 2 }];
  const window = { opens_at: inHours(-1), closes_at: inHours(3), pay_within_seconds: 900 };
  const sale = (await post(merchant, `${shop}/flash-sales`, { name: long("Friday mugs"), ...window, offers })) as {
    id: string;
    offers: { id: string }[];
  };
  await post(merchant, `${shop}/flash-sales/${sale.id}/publish`);
  const order = (await grab(shopper, `/offers/${sale.offers[0]?.id ?? ""}`, "orders")).id;
  const url = `${process.env.RECEIVER_URL ?? ""}/${"dibs".repeat(40)}`;
  const webhook = `${shop}/webhooks/${(await post(merchant, `${shop}/webhooks`, { url })).id}`;
  const delivery = (await post(merchant, `${webhook}/test`)).id;

  const lists = ["offers", "customers", "coupons", "orders", "redemptions", "products", "dashboard/branches", "search", "activity"];
  const forms = ["offers/new", "templates/new", "series/new", "distributions/new", "flash-sales/new", "give", "till", "till/branch"];
  const settings = ["settings", "look", "branches", "branches/import", "staff", "developers", "webhooks"];
  const goals = ["send", "code", "draw", "automatic", "own"].map((goal) => [`new-${goal}`, `${shop}/templates/new?goal=${goal}`] as const);
  return {
    shop,
    branch,
    merchant: {
      ...Object.fromEntries([...lists, ...forms, ...settings].map((name) => [name.replace("/", "-"), `${shop}/${name}`])),
      ...Object.fromEntries(goals),
      "shop-home": shop,
      found: `${shop}/search?q=a`,
      customer: `${shop}/customer?holder=${address}`,
      "one-coupon": `${shop}/coupons/${code}`,
      "one-order": `${shop}/orders/${order}`,
      redemption: `${shop}/redemptions/${redemption}`,
      branch: `${shop}/branches/${branch}`,
      "till-coupon": `${shop}/till?code=${code}&branch=${branch}`,
      "template-edit": `${shop}/templates/${lunch}/edit`,
      "series-edit": `${shop}/series/${series}/edit`,
      template: `${shop}/templates/${lunch}`,
      "draw-template": `${shop}/templates/${drawing}`,
      entrants: `${shop}/draws/${drawn}/entrants`,
      poster: `${shop}/poster?template=${lunch}`,
      history: `${shop}/coupons?q=1042`,
      "one-series": `${shop}/series/${series}`,
      list: `${shop}/distributions/${list}`,
      "unsent-mail": `${shop}/mailings/${list}`,
      "list-preview": `${shop}/distributions/${draft}`,
      "member-lists": `${shop}/member-lists`,
      members: club,
      "members-upload": `${club}/uploads`,
      "members-preview": toEnrol,
      "members-loaded": enrolled,
      "members-send": `${club}/send`,
      "till-customer": `${shop}/till?code=${address.replace("email:", "")}&branch=${branch}`,
      product: `${shop}/products/${product}`,
      sale: `${shop}/flash-sales/${sale.id}`,
      webhook,
      delivery: `${webhook}/deliveries/${delivery}`,
      receipt: `${shop}/till/${redemption}`,
      "till-order": `${shop}/till/orders/${order}`,
      shops: "/shops",
      "shops-new": "/shops/new",
      status: "/operator",
      sending: "/operator/sending",
      "sending-mail": "/operator/sending/mail",
      "sending-texts": "/operator/sending/texts",
      "operator-accounts": "/operator/accounts?q=u",
      "operator-shops": "/operator/shops?q=corner",
      jobs: "/operator/jobs",
      backups: "/operator/backups",
    },
    shopper: {
      ...Object.fromEntries(["wallet", "wallet/entries", "account", "account/email", "account/phone", "account/password", "account/delete", "forgot"].map((name) => [name.replace("/", "-"), `/${name}`])),
      home: "/",
      storefront: `/drops/by/${shopId}`,
      drop: `/drops/${lunch}`,
      upcoming: `/drops/${soon}`,
      draw: `/drops/${drawing}`,
      drawn: `/drops/${drawn}`,
      results: `/drops/${drawn}/draw`,
      coupon: `/c/${code}`,
      timeline: "/flash-sales",
      offer: `/flash-sales/${sale.id}`,
      "own-orders": "/orders",
      order: `/orders/${order}`,
    },
  };
}
