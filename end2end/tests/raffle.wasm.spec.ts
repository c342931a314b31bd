// Runs a raffle of one shoe in five sizes on phones, from the merchant's forms to the tracking message.
// It waits for a real closing, so the file's name keeps it to once a run.
import { type Page, expect } from "@playwright/test";
import { mailsTo, newAddress } from "../getting-in";
import { hydrated, openShop, phone, post, test, unfold } from "../helpers";
import { connectStripe, payOnStripe } from "../stripe";

/** A published sale's closing is fixed, so entering and excluding must fit into this time. */
const OPEN_SECONDS = 30;
const TRACKING = "1Z999AA10123456784";

/** Waits for the mail to `to` whose subject matches, and returns its subject and its text. */
async function mail(to: string, subject: RegExp): Promise<string> {
  const find = async () => (await mailsTo(to)).find((it) => subject.test(it.subject ?? ""));
  await expect.poll(find).toBeDefined();
  const found = await find();
  return `${found?.subject ?? ""}\n${found?.text ?? ""}`;
}

/** Signs `page` in by a code, and returns the new address that the code went to. */
async function signIn(page: Page): Promise<string> {
  const to = newAddress();
  const { id } = await post(page, "/login-codes", { to });
  await post(page, `/login-codes/${id}/session`, { code: /\b\d{6}\b/.exec(await mail(to, /\d{6}/))?.[0] });
  return to;
}

test("a raffle of one shoe in five sizes goes from the form to the tracking message", async ({ open }) => {
  test.slow();
  const options = { ...phone, baseURL: process.env.MAIL_SITE_URL };
  const [merchant, winner, rival] = [await open(options), await open(options), await open(options)];
  const shop = await openShop(merchant);
  await connectStripe(merchant, shop);
  const [winnerAddress, rivalAddress] = [await signIn(winner), await signIn(rival)];
  const choose = async (shopper: Page, size: string, button: string): Promise<void> => {
    const picker = shopper.getByRole("navigation", { name: "Size" });
    await picker.getByRole("link", { name: size }).click();
    await expect(picker.locator("[aria-current]")).toHaveText(size);
    await hydrated(shopper);
    await shopper.getByRole("button", { name: button }).click();
    await expect(shopper.getByText("You’re in the draw.")).toBeVisible();
    await expect(shopper.locator(".own-size:visible")).toHaveText(`Your size: ${size}`);
  };

  await merchant.goto(`${shop}/products`);
  const product = merchant.locator("#new-product");
  await product.getByLabel("Name").fill("Air Runner");
  await product.getByLabel("Usual price").fill("120");
  await product.getByLabel("Sizes").fill("US 8, US 9, US 10, US 11, US 12");
  await product.getByLabel("SKU").fill("AIR");
  await product.getByLabel("Units in stock").fill("1");
  await product.getByRole("button", { name: "Add product" }).click();
  await merchant.getByRole("link", { name: "Put it on sale" }).click();
  await merchant.getByLabel("Sale price").fill("100");
  await merchant.getByLabel("You ship it").check();
  await merchant.getByLabel("Shipping fee").fill("8");
  await unfold(merchant, "Limits and how it’s sold");
  await merchant.getByLabel("Fair draw").check();
  // The shop's clock is Shanghai's.
  const closing = new Date(Date.now() + (8 * 3600 + OPEN_SECONDS) * 1000);
  await merchant.getByLabel("Closes").fill(closing.toISOString().slice(0, 19).replace(/:00$/, ""));
  await merchant.getByRole("button", { name: "Publish" }).click();
  const link = await merchant.locator(".url a").innerText();

  await winner.goto(link);
  await expect(winner.getByRole("navigation", { name: "Size" }).getByRole("link")).toHaveCount(5);
  await expect(winner.getByRole("button", { name: "Enter the draw" })).toHaveCount(0);
  await expect(winner.locator(".offer-name").getByText("Air Runner")).toHaveCount(1);
  await choose(winner, "US 8", "Enter the draw");
  await choose(winner, "US 10", "Change to US 10");
  await rival.goto(link);
  await choose(rival, "US 10", "Enter the draw");

  await merchant.getByRole("link", { name: "Entrants" }).first().click();
  await expect(merchant.locator("tbody tr")).toHaveText(Array<RegExp>(2).fill(/US 10.*2 entries from this network/));
  const rivalRow = merchant.locator("tbody tr", { hasText: rivalAddress });
  await rivalRow.getByRole("button", { name: "Exclude" }).click();
  await expect(rivalRow.getByRole("button", { name: "Undo exclusion" })).toBeVisible();
  await rival.getByText("Withdraw", { exact: true }).click();
  await rival.getByRole("button", { name: "Yes, withdraw my entry" }).click();
  await expect(rival.getByText("Your entry is withdrawn.")).toBeVisible();
  await choose(rival, "US 10", "Enter the draw");

  // Both pages reload by themselves at the closing.
  await expect(winner.getByText("You won! Pay in time to keep it.")).toBeVisible({ timeout: (OPEN_SECONDS + 30) * 1000 });
  await expect(winner.getByRole("link", { name: "Pay now" })).toBeVisible();
  await expect(rival.getByText("The shop excluded your entry")).toBeVisible();
  await rival.getByRole("link", { name: "See the draw" }).click();
  await expect(rival.locator("tbody tr", { hasText: "You" })).toContainText("Excluded");

  await winner.goto(/http\S+\/orders\/\d+/.exec(await mail(winnerAddress, /^You won: Air Runner, US 10/))?.[0] ?? "");
  const address = { "Full name": "Ana Lee", "Street address": "1 Main St", City: "Albany", State: "NY", "ZIP code": "12207" };
  for (const [label, text] of Object.entries(address)) await winner.getByLabel(label, { exact: true }).fill(text);
  await winner.getByRole("button", { name: "Save address" }).click();
  await winner.getByRole("button", { name: "Pay $108.00" }).click();
  await payOnStripe(winner);
  await expect(winner.getByText("Your payment has arrived.")).toBeVisible();

  await merchant.goto(`${shop}/orders`);
  await merchant.getByRole("link", { name: "To pack" }).click();
  const parcel = merchant.getByRole("list", { name: "To pack" }).getByRole("listitem");
  await expect(parcel).toHaveText([/1 × Air Runner, US 10.*Ana Lee.*1 Main St/s]);
  await parcel.getByLabel("Carrier").fill("UPS");
  await parcel.getByLabel("Tracking number").fill(TRACKING);
  await parcel.getByRole("button", { name: "Mark as shipped" }).click();
  await expect(merchant.getByText("Nothing to pack.")).toBeVisible();

  expect(await mail(winnerAddress, /^On its way: Air Runner, US 10/)).toContain(`Tracking number: ${TRACKING}`);
  await winner.reload();
  await expect(winner.getByText(TRACKING)).toBeVisible();
});
