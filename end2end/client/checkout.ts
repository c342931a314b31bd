// Follows docs/checkout.md with a client whose types come from a site's OpenAPI document, and prints
// the answers that the guide shows. tests/client.spec.ts generates those types, compiles this and runs it.
import createClient from "openapi-fetch";
import type { components, paths, webhooks } from "./generated/dibs";

type Schemas = components["schemas"];
type Confirmed = webhooks["redemption.confirmed"]["post"]["requestBody"]["content"]["application/json"];

function accepted<T>({ data, error }: { data?: T; error?: Schemas["Problem"] }): T {
  if (data === undefined) throw new Error(JSON.stringify(error));
  return data;
}

const [baseUrl, login, password] = process.argv.slice(2);
const signIn = await createClient<paths>({ baseUrl }).POST("/api/v1/session", { body: { login, password } });
const cookie = signIn.response.headers.getSetCookie().map((it) => it.split(";")[0]).join("; ");
const owner = createClient<paths>({ baseUrl, headers: { cookie } });
const shop = accepted(await owner.GET("/api/v1/shops")).items[0]?.id ?? "";
const params = { path: { shop } };
const { key } = accepted(await owner.POST("/api/v1/shops/{shop}/api-keys", { params, body: { name: "Web shop" } }));
const dibs = createClient<paths>({ baseUrl, headers: { authorization: `Bearer ${key}` } });

/** Returns the parameters of a route in the shop, whose path also has `more`. */
const at = <More extends object>(more: More) => ({ path: { shop, ...more } });

async function publish(body: Schemas["TemplateInput"]): Promise<string> {
  const { id } = accepted(await dibs.POST("/api/v1/shops/{shop}/templates", { params, body }));
  return accepted(await dibs.POST("/api/v1/shops/{shop}/templates/{id}/publish", { params: at({ id }) })).id;
}

async function issue(template_id: string, customer: number): Promise<string> {
  const request = { params: at({ ref: `signup-${customer}` }), body: { template_id, holder: `customer:${customer}` } };
  return accepted(await dibs.PUT("/api/v1/shops/{shop}/coupons/{ref}", request)).code;
}

async function hold(ref: string, body: Schemas["Cart"]): Promise<Schemas["Redemption"]> {
  return accepted(await dibs.PUT("/api/v1/shops/{shop}/redemptions/{ref}", { params: at({ ref }), body }));
}

const welcome = await publish({
  name: "Welcome", audience: "private", stock: 1000, per_person: 1, min_spend: 5000, discount: { kind: "percent", percent: 20 },
});
const codes = [await issue(welcome, 42)];
const socks = { id: "socks", sku: "S-1", quantity: 2, unit_price: 1500 };
const boots = { id: "boots", sku: "B-7", quantity: 1, unit_price: 15000 };
const ref = "order-1001";

const tooSmall = await dibs.POST("/api/v1/shops/{shop}/quotes", { params, body: { codes, lines: [socks] } });
const held = await hold(ref, { codes, lines: [socks, boots] });
// A webhook's item has the same type as the answer.
const confirmed: Confirmed["items"][number] = accepted(
  await dibs.POST("/api/v1/shops/{shop}/redemptions/{ref}/confirm", { params: at({ ref }), body: { total: held.total } }),
);
const refund = accepted(
  await dibs.PUT("/api/v1/shops/{shop}/redemptions/{ref}/refunds/{refund}", {
    params: at({ ref, refund: "return-1" }),
    body: { lines: [{ id: "socks", quantity: 1 }] },
  }),
);

await issue(welcome, 43);
const { best, usable, unusable } = accepted(
  await dibs.POST("/api/v1/shops/{shop}/suggestions", { params, body: { holder: "customer:43", lines: [boots] } }),
);
const suggested = { total: best.total, name: usable[0]?.name, discount: usable[0]?.discount, unusable };

const id = await publish({
  name: "$5 off every $30", audience: "automatic", stock: 100000, per_person: null, budget: 200000,
  discount: { kind: "every", spend: 3000, amount: 500 },
});
const automatic = await hold("order-1002", { codes: [], lines: [boots] });
const offer = accepted(await dibs.GET("/api/v1/shops/{shop}/templates/{id}", { params: at({ id }) }));

// @ts-expect-error The types must be strict enough to refuse a percentage with no `percent`.
void ({ discount: { kind: "percent", amount: 20 } } satisfies Schemas["TemplateChange"]);

console.log(JSON.stringify([tooSmall.error, held, confirmed, refund, suggested, automatic, offer]));
