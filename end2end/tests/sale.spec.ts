import { expect } from "@playwright/test";
import { gotoDespiteReload, openShop, phone, post, signedIn, test } from "../helpers";

/** Formats a time as the merchant would type it, in the shop's time zone (Shanghai). */
function shopTime(secondsFromNow: number): string {
  return new Date(Date.now() + (8 * 3600 + secondsFromNow) * 1000).toISOString().slice(0, 19).replace(/:00$/, "");
}

test("a sale is scheduled, counted down to, bought from and paid at the till", async ({ open, javaScriptEnabled }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
  const shop = await openShop(merchant);
  await merchant.goto(`${shop}/products`);
  const form = merchant.locator("form.card");
  await form.getByLabel("Name").fill("Red mug");
  await form.getByLabel("SKU").fill("MUG");
  await form.getByLabel("Usual price").fill("12");
  await form.getByLabel("Units in stock").fill("4");
  await form.getByRole("button", { name: "Add product" }).click();
  const photo = { name: "mug.png", mimeType: "image/png", buffer: await shopper.screenshot() };
  await merchant.getByLabel("Picture", { exact: true }).setInputFiles(photo);
  await merchant.getByRole("button", { name: "Upload picture" }).click();
  await expect(merchant.getByRole("status")).toHaveText("The picture is saved.");
  const product = merchant.url();

  const name = `Mugs ${Date.now().toString()}`;
  await merchant.goto(`${shop}/flash-sales/new`);
  await merchant.getByLabel("Headline").fill(name);
  await merchant.getByLabel("Opens").fill(shopTime(600));
  await merchant.getByLabel("Closes").fill(shopTime(3600));
  await merchant.getByLabel("Product").fill("Red mug");
  await merchant.getByLabel("Sale price").fill("7.50");
  await merchant.getByLabel("How many").fill("5");
  await merchant.getByLabel("Limit per person").fill("2");
  await merchant.getByRole("button", { name: "Publish" }).click();
  await expect(merchant.getByLabel("How many")).toHaveAttribute("aria-invalid", "true");
  await merchant.getByLabel("How many").fill("3");
  await merchant.getByLabel("Opens").fill(shopTime(12));
  await merchant.getByRole("button", { name: "Publish" }).click();
  await expect(merchant.getByRole("heading", { level: 1 })).toContainText("Upcoming");

  await shopper.goto("/flash-sales");
  const offer = shopper.locator(".sale-list > li", { hasText: name }).getByRole("link", { name: "Red mug" });
  await expect(offer).toContainText(/\$7.50.*\$12.00.*0 of 3 gone/);
  await offer.click();
  await expect(shopper.getByRole("button", { name: "Buy" })).toBeDisabled();
  if (javaScriptEnabled) await expect(shopper.getByRole("timer")).toContainText("00:00:");
  await expect(shopper.getByRole("button", { name: "Buy" })).toBeEnabled();
  await shopper.getByLabel("Quantity").fill("2");
  await shopper.getByRole("button", { name: "Buy" }).click();
  if (javaScriptEnabled) await shopper.getByRole("link", { name: "Show order" }).click();
  await expect(shopper.locator(".goods")).toContainText(/2 × Red mug.*\$15.00.*Unpaid/);

  await merchant.goto(`${shop}/till`);
  await merchant.getByLabel("Code").fill(await shopper.locator(".code").innerText());
  await merchant.getByLabel("Code").press("Enter");
  await expect(merchant.locator(".charge strong")).toHaveText("$15.00");
  await merchant.getByRole("button", { name: "Mark as paid" }).click();
  await expect(merchant.getByRole("status")).toContainText("Paid");
  await shopper.goto("/orders");
  await expect(shopper.locator(".badge")).toHaveText("Paid");

  await merchant.goto(`${shop}/orders`);
  await merchant.getByRole("link", { name: "2 × Red mug" }).click();
  await merchant.getByText("Refund", { exact: true }).click();
  await merchant.getByRole("button", { name: "Record the refund" }).click();
  await merchant.getByRole("link", { name, exact: true }).click();
  await merchant.getByText("More actions").click();
  await merchant.getByText("Cancel this sale").click();
  await merchant.getByRole("button", { name: "Cancel it for good" }).click();
  await merchant.goto(product);
  await expect(merchant.locator("tbody tr")).toHaveText([/Back from a sale.*\+3/, /Set aside.*−3/, /Restocked.*\+4/]);
  await merchant.getByText("Lost or damaged units").click();
  await merchant.getByLabel("Units to write off").fill("1");
  await merchant.getByLabel("Units to write off").press("Enter");
  await expect(merchant.getByRole("status")).toHaveText("Written off.");
});

test("an unpaid order lapses, and another shopper gets the unit", async ({ open, javaScriptEnabled }) => {
  const [merchant, first, second] = [await open(), await signedIn(await open(phone)), await signedIn(await open(phone))];
  const shop = await openShop(merchant);
  await post(merchant, `${shop}/products`, { sku: "ONE", name: "The last one", price: 900, stock: 1 });
  const offers = [{ sku: "ONE", price: 500, stock: 1, per_person: 1 }];
  const times = { opens_at: shopTime(-60), closes_at: shopTime(3600), pay_within_seconds: 10 };
  const { id } = await post(merchant, `${shop}/flash-sales`, { name: "Last", offers, ...times });
  await post(merchant, `${shop}/flash-sales/${id}/publish`);

  await first.goto(`/flash-sales/${id}`);
  await first.getByRole("button", { name: "Buy" }).click();
  await expect(first.getByText("It’s yours")).toBeVisible();
  await second.goto(`/flash-sales/${id}`);
  await expect(second.getByText("Sold out")).toBeVisible();
  await expect(async () => {
    await second.reload();
    await expect(second.getByRole("button", { name: "Buy" })).toBeEnabled({ timeout: 500 });
  }).toPass();
  await second.getByRole("button", { name: "Buy" }).click();
  await expect(second.getByText("It’s yours")).toBeVisible();
  if (javaScriptEnabled) await expect(first.getByText("It’s yours")).toBeHidden();
  await gotoDespiteReload(first, "/orders");
  await expect(first.locator(".badge")).toHaveText("Expired");
});
