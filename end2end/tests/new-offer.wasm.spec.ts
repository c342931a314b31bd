import { expect } from "@playwright/test";
import { openShop, phone, publish, test } from "../helpers";

test("from Home to a published drop and its link takes at most 6 taps and 3 typed fields", async ({ open }) => {
  const page = await open({ ...phone, hasTouch: true });
  const shop = await openShop(page);
  // The page keeps the tally itself, in storage that outlives each navigation.
  await page.addInitScript(() => {
    const note = (key: string, entry: string) => {
      sessionStorage.setItem(key, `${sessionStorage.getItem(key) ?? ""}${entry} `);
    };
    addEventListener("pointerdown", () => { note("taps", "tap"); }, true);
    addEventListener("input", (event) => { note("fields", (event.target as HTMLInputElement).name); }, true);
  });
  const type = async (label: string, text: string) => {
    await page.getByLabel(label, { exact: true }).tap();
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.type(text);
  };
  const tally = async (key: string) => (await page.evaluate((name) => sessionStorage.getItem(name) ?? "", key)).trim().split(" ");

  await page.goto(shop);
  await page.getByRole("link", { name: "New offer" }).first().tap();
  await page.getByRole("link", { name: "Give to the first to come" }).tap();
  const preview = page.getByRole("complementary", { name: "Preview" });
  await expect(preview).toBeInViewport({ ratio: 1 });
  await type("Name", "Friday coffee");
  await type("Amount", "2");
  await type("How many", "30");
  await expect(preview).toContainText(/\$2 off.*Friday coffee/);
  await page.getByRole("button", { name: "Publish" }).tap();
  const link = await page.locator(".url").innerText();

  expect(await tally("taps")).toHaveLength(6);
  expect([...new Set(await tally("fields"))]).toEqual(["name", "amount", "stock"]);
  const shopper = await open(phone);
  await shopper.goto(link);
  await expect(shopper.getByText("30 of 30 left")).toBeVisible();
});

test("every Friday at 10 is a choice in the drop's form", async ({ open }) => {
  const page = await open(phone);
  await page.goto(`${await openShop(page)}/templates/new`);
  await page.getByLabel("Name", { exact: true }).fill("Friday coffee");
  await page.getByLabel("Free item").check();
  await expect(page.getByLabel("Open for")).toBeHidden();
  await page.getByLabel("Every week").check();
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(page.getByText("Every Fri at 10:00").first()).toBeVisible();
});

test("Back shows a form again after it was refused, corrected and saved", async ({ open }) => {
  const page = await open(phone);
  const [template] = await publish(page);
  await page.goto(`${template}/edit`);
  await page.getByLabel("Name", { exact: true }).fill(" ");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByLabel("Name", { exact: true })).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Name", { exact: true }).fill("Supper");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Supper");
  await page.goBack();
  await expect(page.getByRole("button", { name: "Save" })).toBeVisible();
});
