import { type Page, expect } from "@playwright/test";
import { hydrated, publish, signedIn, test } from "../helpers";

const small = { viewport: { width: 320, height: 640 } };
const discounts = "Name,Value Type,Times Used In Total\n007-aBc,percentage,0\n007-aBc,percentage,0\nSPENT,percentage,1";

async function upload(page: Page, button: string, csv: string, hasWasm: boolean): Promise<void> {
  if (hasWasm) await hydrated(page);
  await page.getByLabel("File of codes").setInputFiles({ name: "codes.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
  await page.getByRole("button", { name: button }).click();
}

test("a store's own code goes from the upload to a wallet, and is marked once it is used", async ({ open, javaScriptEnabled }) => {
  const merchant = await open(small);
  const [template, drop] = await publish(merchant, { stock: 0, own_codes: true, own_code_link: "https://store.example/discount/{code}" });
  await merchant.goto(template);
  await merchant.getByRole("link", { name: "Add codes" }).click();
  await upload(merchant, "Add codes", discounts, javaScriptEnabled);
  await expect(merchant.getByText("The new codes are in stock.")).toBeVisible();
  await expect(merchant.getByRole("region", { name: "Skipped rows" })).toContainText("Already uploaded.");

  const shopper = await signedIn(await open(small));
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.getByRole("link", { name: "Get your code" })).toBeVisible();
  await shopper.goto("/wallet");
  await shopper.getByRole("link", { name: /Code: 007-aBc/ }).click();
  await expect(shopper.locator(".own-code")).toHaveText("007-aBc");
  await expect(shopper.getByRole("img", { name: "barcode" })).toBeVisible();
  await expect(shopper.getByRole("link", { name: "Shop with this code" })).toHaveAttribute("href", "https://store.example/discount/007-aBc");
  if (javaScriptEnabled) {
    await shopper.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await shopper.getByRole("button", { name: "Copy code" }).click();
    await expect.poll(() => shopper.evaluate(() => navigator.clipboard.readText())).toBe("007-aBc");
  }

  await merchant.getByRole("link", { name: "Back to the offer" }).click();
  await merchant.getByRole("link", { name: "Mark used codes" }).click();
  await upload(merchant, "Mark used codes", "Name,Discount Code\n#1001,007-ABC", javaScriptEnabled);
  await expect(merchant.getByText("The used codes are marked.")).toBeVisible();
  await shopper.reload();
  await expect(shopper.locator(".stub .badge")).toHaveText("Used");
  await expect(shopper.getByRole("img", { name: "barcode" })).toHaveCount(0);
});
