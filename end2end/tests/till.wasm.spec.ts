import { expect } from "@playwright/test";
import { cameraArguments, showToCamera } from "../camera";
import { hydrated, inviteCashier, openShop, phone, post, publish, signedIn, test } from "../helpers";

test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: cameraArguments } });

test("a cashier scans and redeems on bad Wi-Fi, is told of a second try, and undoes it", async ({ open }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
  const [template, drop] = await publish(merchant);
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await shopper.getByRole("link", { name: "Show coupon" }).click();
  await expect(shopper.getByText("Unused")).toBeVisible();
  await showToCamera(shopper);

  const cashier = await inviteCashier(merchant, template.replace(/\/templates.*/, ""), await open(phone));
  const scan = async () => {
    await hydrated(cashier);
    await cashier.getByRole("button", { name: "Scan with the camera" }).click();
    await expect(cashier.locator(".face-worth")).toHaveText("$3 off");
  };
  await scan();
  await cashier.getByLabel("Bill").fill("12.50");
  await cashier.getByLabel("Bill").press("Enter");
  await expect(cashier.locator(".charge strong")).toHaveText("$9.50");

  // The first request reaches the server, but its answer is lost.
  await hydrated(cashier);
  await cashier.route(
    "**/till",
    async (route) => {
      await route.fetch({ maxRedirects: 0 });
      await route.abort();
    },
    { times: 1 },
  );
  await cashier.getByRole("button", { name: "Redeem" }).click();
  await expect(cashier.getByRole("status")).toHaveText("Redeemed.");
  await shopper.reload();
  await expect(shopper.getByText("Used", { exact: true })).toBeVisible();

  await scan();
  await expect(cashier.getByRole("alert")).toContainText("already used");
  await expect(cashier.locator(".pairs")).toContainText(/When.*Till.*By\s*u-/);
  await cashier.getByRole("button", { name: "Undo" }).click();
  await expect(cashier.getByRole("status")).toContainText("Undone");
  await shopper.reload();
  await expect(shopper.getByText("Unused")).toBeVisible();
  await scan();
  await expect(cashier.getByLabel("Bill")).toBeFocused();
});

test("two tills scan one order, and only the one whose answer was lost hands it over", async ({ open }) => {
  const [merchant, shopper] = [await open(phone), await signedIn(await open(phone))];
  const shop = await openShop(merchant);
  await post(merchant, `${shop}/branches`, { name: "North" });
  await post(merchant, `${shop}/products`, { sku: "MUG", name: "Red mug", price: 900, stock: 1 });
  const offers = [{ sku: "MUG", price: 500, stock: 1, per_person: 1 }];
  const times = { opens_at: "2020-01-01", closes_at: "2999-01-01", pay_within_seconds: 600 };
  const sale = await post(merchant, `${shop}/flash-sales`, { name: "Mugs", offers, ...times });
  await post(merchant, `${shop}/flash-sales/${sale.id}/publish`);
  await shopper.goto(`/flash-sales/${sale.id}`);
  await hydrated(shopper);
  await shopper.getByRole("button", { name: "Buy" }).click();
  await shopper.getByRole("link", { name: "Show order" }).click();
  const code = await shopper.locator(".code").innerText();
  await post(merchant, `${shop}${new URL(shopper.url()).pathname}/pay`, { payment_ref: "ch_1" });

  const cashier = await inviteCashier(merchant, shop, await open(phone), "North");
  for (const till of [cashier, merchant]) {
    await till.goto(`${shop}/till`);
    await till.getByLabel("Code").fill(code);
    await till.getByLabel("Code").press("Enter");
    await expect(till.getByRole("status")).toHaveText("Paid online. Charge nothing.");
    await hydrated(till);
  }
  await cashier.route(
    "**/till/orders/*",
    async (route) => {
      await route.fetch({ maxRedirects: 0 });
      await route.abort();
    },
    { times: 1 },
  );
  await cashier.getByRole("button", { name: "Hand it over" }).click();
  await expect(cashier.getByRole("status")).toHaveText("Paid. Hand it over.");

  await merchant.getByRole("button", { name: "Hand it over" }).click();
  await expect(merchant.getByRole("alert")).toContainText("Hand nothing over");
  await expect(merchant.locator(".pairs")).toContainText(/Handed over.*Till · North.*By\s*u-/);
  await shopper.reload();
  await expect(shopper.locator(".goods")).toContainText("Collected");
});
