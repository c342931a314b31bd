import { expect } from "@playwright/test";
import { hydrated, openShop, phone, publish, signedIn, test, unfold } from "../helpers";

test("a lost answer is asked for again with the same ticket, and wins one coupon", async ({ open }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
  const [template, drop] = await publish(merchant, { per_person: 3 });
  await merchant.goto(template);
  const sent: (string | null)[] = [];
  await shopper.route("**/fn/grab", async (route) => {
    sent.push(route.request().postData());
    const response = await route.fetch();
    await (sent.length <= 2 ? route.abort() : route.fulfill({ response }));
  });
  await shopper.goto(drop);
  await hydrated(shopper);
  await shopper.getByRole("button", { name: "Grab" }).dblclick();

  await expect(shopper.getByRole("button", { name: "Grab another" })).toBeVisible();
  expect(sent).toEqual([sent[0], sent[0], sent[0]]);
  await expect(shopper.getByText("4 of 5 left")).toBeVisible();
  await expect(merchant.locator(".figures dd")).toHaveText(["1", "4", "5", "1", "0"]);
  await shopper.getByRole("button", { name: "Grab another" }).click();
  await expect(shopper.locator(".won .code")).toHaveCount(2);
});

test("the countdown follows the server's clock, not the phone's", async ({ open }) => {
  const opens_at = new Date(Date.now() + 2 * 3600_000).toISOString();
  const [, drop] = await publish(await open(), { opens_at });
  const shopper = await signedIn(await open(phone));
  await shopper.clock.setSystemTime(Date.now() + 24 * 3600_000);
  await shopper.goto(drop);
  await expect(shopper.getByRole("timer")).toContainText(/01:5\d:\d\d/);
  await expect(shopper.getByRole("button", { name: "Grab" })).toBeDisabled();
});

test("Grab works before the wasm arrives", async ({ open }) => {
  const [, drop] = await publish(await open());
  const shopper = await signedIn(await open(phone));
  await shopper.route("**/*.wasm", () => undefined);
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.getByText("You won!")).toBeVisible();
});

test("the preview follows the form as it is typed", async ({ open }) => {
  const page = await open();
  await page.goto(`${await openShop(page)}/templates/new`);
  const preview = page.getByRole("complementary", { name: "Preview" });
  await page.getByLabel("Amount", { exact: true }).fill("5");
  await unfold(page, "Conditions");
  await page.getByLabel("Minimum spend").fill("20");
  await expect(preview).toContainText(/\$5 off.*When you spend \$20 or more/);
  await page.getByLabel("Percentage").check();
  await page.getByLabel("Percent off").fill("15");
  await page.getByLabel("Most it takes off").fill("7.5");
  await expect(preview).toContainText(/15% off.*Up to \$7.50 off/);
  await page.getByLabel("Free item").check();
  await page.getByLabel("Products").fill("latte, mocha");
  await expect(preview).toContainText(/Free item.*Only on latte, mocha/);
});

test("the API reference lists the routes", async ({ open }) => {
  const page = await open();
  await page.goto("/api/docs");
  await page.getByRole("link", { name: "Checkout", exact: true }).click();
  await expect(page.getByText("Price a cart, changing nothing")).toBeVisible();
});
