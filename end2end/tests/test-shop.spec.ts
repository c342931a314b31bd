import { expect } from "@playwright/test";
import { publishIn, signedIn, test } from "../helpers";

test("a test shop is opened, and shows the email that it would have sent", async ({ open }) => {
  const owner = await signedIn(await open({ viewport: { width: 320, height: 640 } }));
  await owner.goto("/shops/new");
  await owner.getByLabel("Shop name").fill("Sandbox");
  await owner.getByLabel("Country").selectOption("CN");
  await owner.getByLabel("Currency").selectOption("CNY");
  await owner.getByLabel("Time zone").selectOption("Asia/Shanghai");
  await owner.getByLabel("Make it a test shop").check();
  await owner.getByRole("button", { name: "Open shop" }).click();
  await expect(owner.locator(".test-shop")).toContainText("Test shop");

  const shop = new URL(owner.url()).pathname;
  const [template] = await publishIn(owner, shop, {});
  const data = { template_id: template.split("/").pop(), holder: "email:ana@example.com", notify: true };
  await expect(await owner.request.put(`/api/v1${shop}/coupons/first`, { data })).toBeOK();
  await owner.getByRole("link", { name: "See the messages" }).click();
  await expect(async () => {
    await owner.reload();
    expect(await owner.getByText("Email for ana@example.com").count()).toBe(1);
  }).toPass();
  await owner.getByRole("link", { name: /\/c\// }).click();
  await expect(owner.locator(".test-shop")).toContainText("Nothing here is real.");
});
