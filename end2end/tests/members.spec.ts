import { expect } from "@playwright/test";
import { hydrated, phone, publish, test } from "../helpers";

const csv = "Member ID,Email,Mobile\n7,ana@example.com,202-555-0143\n8,ben@example.com,\n9,cy@,";

test("a member list is uploaded, corrected and sent a coupon, which the till finds by phone number", async ({ open, javaScriptEnabled }) => {
  const merchant = await open(phone);
  const [template] = await publish(merchant, { discount: { kind: "free_item" } });
  await merchant.goto(template.replace(/templates.*/, "customers"));
  await merchant.getByRole("link", { name: "Member lists" }).click();
  await merchant.getByLabel("List name").fill("Coffee club");
  await merchant.getByRole("button", { name: "Make the list" }).click();

  await merchant.getByRole("link", { name: "Upload members" }).click();
  if (javaScriptEnabled) await hydrated(merchant);
  await merchant.getByLabel("List", { exact: true }).setInputFiles({ name: "club.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
  await merchant.getByRole("button", { name: "Upload and preview" }).click();
  await expect(merchant.getByRole("region", { name: "Rows that add nobody" })).toContainText("Not a valid email address");
  await merchant.getByRole("button", { name: "Add to the list" }).click();
  await expect(merchant.getByText("The people in the file are on the list.")).toBeVisible();

  await merchant.getByRole("link", { name: "Coffee club" }).click();
  await merchant.getByLabel("Add one person").fill("cy@example.com");
  await merchant.getByRole("button", { name: "Add", exact: true }).click();
  await expect(merchant.getByText("3 members")).toBeVisible();
  await merchant.getByRole("searchbox").fill("8");
  await merchant.getByRole("searchbox").press("Enter");
  await expect(merchant.getByRole("region", { name: "Members" })).toContainText("ben@example.com");
  await merchant.getByText("Remove", { exact: true }).click();
  await merchant.getByRole("button", { name: "Take off the list" }).click();
  await expect(merchant.getByText("2 members")).toBeVisible();

  await merchant.getByRole("link", { name: "Send a coupon" }).click();
  await merchant.getByRole("button", { name: "Preview" }).click();
  await merchant.getByRole("button", { name: "Send", exact: true }).click();
  await expect(merchant.getByRole("link", { name: "Download codes and links" })).toBeVisible();

  await merchant.goto(template.replace(/templates.*/, "till"));
  await merchant.getByLabel("Code").fill("(202) 555-0143");
  await merchant.getByLabel("Code").press("Enter");
  await merchant.getByRole("link", { name: /Lunch/ }).click();
  await expect(merchant.getByRole("button", { name: "Redeem" })).toBeVisible();
});
