import { expect } from "@playwright/test";
import { openShop, phone, post, publish, test } from "../helpers";

test("a form that went stale in another tab keeps what was typed, and saves when asked again", async ({ open }) => {
  const merchant = await open(phone);
  const [template] = await publish(merchant);
  await merchant.goto(`${template}/edit`);
  await expect(await merchant.request.patch(`/api/v1${template}`, { data: { name: "Brunch" } })).toBeOK();

  await merchant.getByLabel("Name", { exact: true }).fill("Supper");
  await merchant.getByRole("button", { name: "Save" }).click();
  await expect(merchant.getByRole("alert")).toContainText("changed elsewhere");
  await expect(merchant.getByLabel("Name", { exact: true })).toHaveValue("Supper");
  const opening = merchant.waitForEvent("popup");
  await merchant.getByRole("link", { name: "See the saved version" }).click();
  await expect((await opening).getByLabel("Name", { exact: true })).toHaveValue("Brunch");
  await merchant.getByRole("button", { name: "Save" }).click();
  await expect(merchant.getByRole("heading", { level: 1 })).toContainText("Supper");
});

test("a recurring drop whose coupon is made private stops, and its page says why", async ({ open }) => {
  const merchant = await open(phone);
  const shop = await openShop(merchant);
  const coupon = { name: "Lunch", discount: { kind: "free_item" }, stock: 5, per_person: 1 };
  const { id } = await post(merchant, `${shop}/templates`, coupon);
  const series = await post(merchant, `${shop}/series`, { template_id: id, cron: "@daily", stock: 5, open_minutes: 60 });
  await expect(await merchant.request.patch(`/api/v1${shop}/templates/${id}`, { data: { audience: "private" } })).toBeOK();

  await expect(async () => {
    await merchant.goto(`${shop}/series/${series.id}`);
    expect(await merchant.getByRole("heading", { level: 1 }).innerText()).toContain("Paused");
  }).toPass();
  await expect(merchant.getByText("is not one that people grab")).toBeVisible();
  await expect(merchant.getByRole("button", { name: "Resume" })).toHaveCount(0);
});
