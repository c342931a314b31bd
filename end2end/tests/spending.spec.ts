import { expect } from "@playwright/test";
import { inviteCashier, openShop, phone, publish, test, unfold } from "../helpers";

test("a public code for one branch is made, typed at that till, and listed", async ({ open }) => {
  const merchant = await open();
  const shop = await openShop(merchant);
  await merchant.goto(`${shop}/branches`);
  await merchant.getByLabel("New branch").fill("Harbour");
  await merchant.getByRole("button", { name: "Add" }).click();
  const cashier = await inviteCashier(merchant, shop, await open(phone), "Harbour");

  await merchant.goto(`${shop}/templates/new?goal=code`);
  await merchant.getByLabel("Name", { exact: true }).fill("Welcome");
  await merchant.getByLabel("Amount", { exact: true }).fill("2");
  await merchant.getByLabel("Public code").fill("welcome 10");
  await unfold(merchant, "Conditions");
  await merchant.getByLabel("Harbour").check();
  await merchant.getByRole("button", { name: "Publish" }).click();
  await expect(merchant.getByText("Only at Harbour")).toBeVisible();

  const enter = async () => {
    // A USB scanner types the code and Enter into whichever field has the focus.
    await expect(cashier.getByLabel("Code")).toBeFocused();
    await cashier.keyboard.type("Welcome10\n");
    await cashier.getByLabel("Bill").fill("5");
    await cashier.getByLabel("phone number").fill("212 736 5000");
    await cashier.getByRole("button", { name: "Show what to charge" }).click();
  };
  await enter();
  await cashier.getByRole("button", { name: "Redeem" }).click();
  await expect(cashier.getByRole("status")).toHaveText("Redeemed.");
  await enter();
  await expect(cashier.getByRole("alert")).toContainText("already used this code");

  // Once the code has been used, the template's rules are fixed. Saving them unchanged must still work.
  await merchant.getByRole("link", { name: "Edit" }).click();
  await merchant.getByRole("button", { name: "Save" }).click();
  await expect(merchant.getByRole("status")).toHaveText("Saved.");
  await merchant.goto(`${shop}/redemptions`);
  await expect(merchant.locator(".rows li")).toHaveText([/WELCOME10.*Till · Harbour.*\$2.00.*Redeemed.*\$3.00/]);
});

test("a merchant makes flyer codes, revokes one and then all, and makes a key", async ({ open }) => {
  const page = await open();
  const [template] = await publish(page);
  await page.goto(template);
  await page.getByText("More actions").click();
  await page.getByLabel("Codes for flyers").fill("3");
  await page.getByRole("button", { name: "Make" }).click();
  await expect(page.getByRole("link", { name: "Download codes" })).toBeVisible();
  const codes = page.url();

  await page.getByRole("navigation").getByRole("link", { name: "Customers" }).click();
  await page.getByRole("link", { name: "All coupons" }).click();
  await page.getByText("Revoke", { exact: true }).first().click();
  await page.getByRole("button", { name: "Revoke for good" }).click();
  await expect(page.locator("tbody tr")).toHaveText([/Revoked/, /Issued/]);
  await page.goto(codes);
  await page.getByText("Sent by mistake?").click();
  await page.getByRole("button", { name: "Revoke the unused" }).click();
  await expect(page.getByText("Unused coupons revoked: 2.")).toBeVisible();

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Developers" }).click();
  await page.getByLabel("Name").fill("Web shop");
  await page.getByRole("button", { name: "Make key" }).click();
  await expect(page.getByRole("status")).toContainText(/dibs_\w{48}/);
  await page.getByRole("link", { name: "Webhooks" }).click();
  await expect(page.getByLabel("coupon.issued")).toBeVisible();
  await expect(page.getByLabel("draw.drawn")).toBeVisible();
});
