import { expect } from "@playwright/test";

import { openShop, phone, test } from "../helpers";

test("a chain imports its branches, and types two of them for a manager", async ({ open }) => {
  const page = await open(phone);
  const shop = await openShop(page);
  await page.goto(`${shop}/branches/import`);
  await page.getByLabel("Paste the names").fill(Array.from({ length: 300 }, (_, n) => `Stop ${String(n)}`).join("\n"));
  await page.getByRole("button", { name: "Import" }).click();
  await expect(page.getByText("Branches added: 300.")).toBeVisible();

  await page.goto(`${shop}/staff`);
  await page.getByRole("radio", { name: "Manager" }).check();
  const names = page.getByRole("combobox", { name: "Type a branch’s name" });
  await expect(names).toHaveCount(1);
  await names.first().fill("Stop 7");
  await names.nth(1).fill("Stop 250");
  await page.getByRole("button", { name: "Make a link" }).click();
  await expect(page.getByText("Manager · Stop 7, Stop 250")).toBeVisible();

  await page.getByText("Withdraw", { exact: true }).click();
  await page.getByRole("button", { name: "Yes, withdraw it" }).click();
  await expect(page.getByText("link no longer works")).toBeVisible();
});
