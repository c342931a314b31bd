import { expect } from "@playwright/test";
import { openShop, phone, post, test, unfold } from "../helpers";

test("a merchant keeps a drop for members, and the folded line follows the choice", async ({ open }) => {
  const page = await open(phone);
  const shop = await openShop(page);
  await post(page, `${shop}/member-lists`, { name: "Gold" });
  await page.goto(`${shop}/templates/new`);
  await page.getByLabel("Name", { exact: true }).fill("Members’ coffee");
  await page.getByLabel("Amount", { exact: true }).fill("2");
  const line = page.locator(".who > summary .hint:visible");
  await expect(line).toHaveText("Anyone with the link. Easy to get more than once.");

  await unfold(page, "Who can grab it");
  await expect(page.getByLabel("Anyone with the link")).toHaveAccessibleDescription(/Very easy to cheat/);
  await expect(page.getByLabel("Member list")).toBeHidden();
  await page.getByLabel("Members only").check();
  await expect(line).toHaveText("Only the people on one of your member lists.");
  await expect(page.getByLabel("Member list")).toBeVisible();
  await page.getByRole("button", { name: "Publish" }).click();
  await expect(page.getByText("Members of “Gold”")).toBeVisible();
});
