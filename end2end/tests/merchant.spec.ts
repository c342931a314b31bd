import { expect } from "@playwright/test";
import { openShop, publish, test, unfold } from "../helpers";

test("a refused form keeps what was typed and marks the field", async ({ open }) => {
  const page = await open();
  await page.goto(`${await openShop(page)}/templates/new`);
  const terms = "One a visit </textarea> & no <b>cash</b>\nSecond line";
  await page.getByLabel("Name", { exact: true }).fill("Spring");
  await page.getByLabel("Percentage").check();
  await page.getByLabel("Percent off").fill("101");
  await unfold(page, "Conditions");
  await page.getByLabel("Terms").fill(terms);
  await page.getByRole("button", { name: "Save draft" }).click();

  await expect(page.getByLabel("Percent off")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByLabel("Percent off")).toHaveAccessibleDescription(/from 0.01 to 100/);
  await expect(page.getByLabel("Terms")).toHaveValue(terms);
  await page.getByLabel("Percent off").fill("12,5");
  await page.getByLabel("Percent off").press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Spring Draft");
  await expect(page.getByText("12.5% off")).toBeVisible();
});

test("a drop is paused, resumed, restocked, ended and duplicated, all on the record", async ({ open }) => {
  const page = await open();
  const [template] = await publish(page);
  await page.goto(template);
  const press = async (name: string, expectedStatus: string) => {
    await page.getByRole("button", { name }).click();
    await expect(page.getByRole("status")).toContainText(expectedStatus);
  };
  await press("Pause", "Paused");
  await press("Resume", "Resumed");
  await page.getByText("More actions").click();
  await page.getByLabel("Coupons to add").fill("1,000");
  await press("Restock", "Restocked");
  await expect(page.locator(".figures")).toContainText("1,005");
  await page.getByText("More actions").click();
  await page.getByText("End this offer").click();
  await press("End it for good", "Ended");
  await press("Duplicate", "the copy");

  await page.getByRole("link", { name: "Offers" }).first().click();
  await expect(page.locator(".rows strong")).toHaveText(["Lunch (2)", "Lunch"]);
  await page.locator(".chips").getByRole("link", { name: "Ended" }).click();
  await expect(page.locator(".rows strong")).toHaveText(["Lunch"]);
  await page.getByRole("searchbox", { name: "Search offers" }).fill("dinner");
  await page.locator(".filters").getByRole("button", { name: "Search" }).click();
  await expect(page.getByText("No offer matches that")).toBeVisible();
  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Activity" }).click();
  const log = [/copy/, /Ended/, /Restocked by 1,000/, /Resumed/, /Paused/, /Published/, /Created/, /Opened/];
  await expect(page.locator("tbody tr")).toHaveText(log);
});
