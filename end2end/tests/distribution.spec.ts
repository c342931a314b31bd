import { execFileSync } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import ExcelJS from "exceljs";
import PostalMime from "postal-mime";
import { hydrated, newName, phone, publish, register, test } from "../helpers";

async function messyWorkbook(address: string): Promise<Buffer> {
  const book = new ExcelJS.Workbook();
  book.addWorksheet("Read me").addRow(["Exported from the till"]);
  book.addWorksheet("Customers").addRows([
    ["Spring customers"],
    [],
    ["Name", " E-MAIL ", "Mobile"],
    ["Ana", ` ${address.toUpperCase()} `],
    ["Ben", null, 2025550143],
    [],
    ["Cy", "cy@example"],
    ["Ana again", address],
  ]);
  book.addWorksheet("Last year").addRows([["Email"], ["old@example.com"]]);
  return Buffer.from(await book.xlsx.writeBuffer());
}

/** Finds the coupon link that was mailed to `to`. With no mail server, Dibs writes its mail to a folder. */
async function emailedLink(to: string): Promise<string | undefined> {
  const folder = join(process.env.SITE_FOLDER ?? "", "mail");
  for (const name of await readdir(folder).catch(() => [])) {
    if (!name.endsWith(".eml")) continue;
    const mail = await PostalMime.parse(await readFile(join(folder, name)));
    if (mail.to?.[0]?.address === to) return /\S+\/c\/\S+/.exec(mail.text ?? "")?.[0];
  }
  return undefined;
}

test("a messy workbook is sent, its failures downloaded, and a recipient keeps the coupon", async ({
  open,
  javaScriptEnabled,
}) => {
  const merchant = await open();
  const address = `${newName()}@example.com`;
  const [template] = await publish(merchant, { audience: "private", stock: 1 });
  await merchant.goto(template);
  await merchant.getByRole("link", { name: "Send to a list" }).click();
  if (javaScriptEnabled) await hydrated(merchant);
  await merchant.getByRole("button", { name: "Upload and preview" }).click();
  await expect(merchant.getByRole("alert").first()).toContainText("This is required");
  const file = { name: "spring.xlsx", mimeType: "application/zip", buffer: await messyWorkbook(address) };
  await merchant.getByLabel("List").setInputFiles(file);
  await merchant.getByRole("button", { name: "Upload and preview" }).click();

  const figures = merchant.locator(".figures").first().locator("dd");
  await expect(figures).toHaveText(["4", "2", "2"]);
  await expect(merchant.getByRole("row", { name: "Ben" })).toContainText("+12025550143");
  for (const warning of ["Other sheets hold lists", "Stock is short", "Email isn’t set up", "Links point at this computer"]) {
    await expect(merchant.getByText(warning)).toBeVisible();
  }
  for (const [label, counts] of [
    ["Last year", ["1", "1", "0"]],
    ["Customers", ["4", "2", "2"]],
  ] as const) {
    await merchant.getByLabel("Sheet").selectOption({ label });
    await merchant.getByRole("button", { name: "Read it again" }).click();
    await expect(figures).toHaveText(counts);
    await expect(merchant.getByText("Other sheets hold lists")).toBeVisible();
  }
  await merchant.getByLabel("Email each person").check();
  await merchant.getByRole("button", { name: "Send", exact: true }).click();
  await expect(merchant.getByRole("heading", { level: 1 })).toHaveText("spring.xlsx Done");
  await expect(figures).toHaveText(["4", "1", "3"]);

  const download = merchant.waitForEvent("download");
  await merchant.getByRole("link", { name: "Download failures" }).click();
  const path = await (await download).path();
  const sheet = (await new ExcelJS.Workbook().xlsx.readFile(path)).worksheets[0];
  expect(sheet?.getRows(2, 3)?.map((row) => [1, 2, 5].map((cell) => row.getCell(cell).value))).toEqual([
    ["5", "Ben", "The stock ran out."],
    ["7", "Cy", "Not a valid email address."],
    ["8", "Ana again", "The same person as row 4."],
  ]);
  const again = execFileSync(process.env.DIBS_BINARY ?? "../target/debug/dibs", ["check-list", path, "--country", "US"], { stdio: "pipe" });
  expect(again.toString()).toBe("phone:+12025550143\n");

  await expect.poll(() => emailedLink(address)).toBeDefined();
  await expect(async () => {
    await merchant.reload();
    await expect(merchant.locator(".figures").last()).toHaveText("Sent0Waiting0Refused0Not sent1", { timeout: 500 });
  }).toPass();
  const recipient = await open(phone);
  await recipient.goto((await emailedLink(address)) ?? "");
  await recipient.getByRole("link", { name: "Sign in to add it" }).click();
  await register(recipient);
  await recipient.getByRole("button", { name: "Add to my wallet" }).click();
  await expect(recipient.getByRole("status")).toHaveText("It’s in your wallet.");
  await expect(recipient.getByRole("list", { name: "Usable" })).toContainText("$3 off");
});

test("a preview shows hidden rows, refusals of marketing and a problem far down the list", async ({ open }) => {
  const merchant = await open(phone);
  const [template] = await publish(merchant, { audience: "private", stock: 50 });
  const book = new ExcelJS.Workbook();
  const sheet = book.addWorksheet("Customers");
  sheet.addRow(["Name", "Email", "Accepts Email Marketing", "Sales Rep Email"]);
  for (let n = 1; n <= 12; n++) sheet.addRow([`Guest ${n}`, `g${n}@example.com`, n === 1 ? "no" : "yes", "rep@example.com"]);
  sheet.addRow(["Last", "last@example"]);
  sheet.getRow(4).hidden = true;
  await merchant.goto(template);
  await merchant.getByRole("link", { name: "Send to a list" }).click();
  const file = { name: "guests.xlsx", mimeType: "application/zip", buffer: Buffer.from(await book.xlsx.writeBuffer()) };
  await merchant.getByLabel("List").setInputFiles(file);
  await merchant.getByRole("button", { name: "Upload and preview" }).click();

  const figures = merchant.locator(".figures dd");
  await expect(figures).toHaveText(["13", "12", "1"]);
  await expect(merchant.getByRole("row", { name: "last@example" })).toContainText("Not a valid email address.");
  await expect(merchant.getByRole("row", { name: "g1@example.com" })).toContainText("No message");
  for (const text of ["1 row is hidden", "1 person refused marketing", "Not used for that: D (Sales Rep Email)."]) {
    await expect(merchant.getByText(text)).toBeVisible();
  }
  if (process.env.SHOTS) await merchant.screenshot({ path: join(process.env.SHOTS, "list-preview.png"), fullPage: true });
  await merchant.getByRole("button", { name: "Leave hidden rows out" }).click();
  await expect(figures).toHaveText(["12", "11", "1"]);

  await merchant.getByLabel("Send at").fill("2020-01-31T09:30");
  await merchant.getByRole("button", { name: "Send", exact: true }).click();
  await expect(merchant.getByRole("alert")).toContainText("This time has already passed.");
  await merchant.getByLabel("Send at").fill("");
  await merchant.getByRole("button", { name: "Send", exact: true }).click();
  await expect(merchant.getByRole("heading", { level: 1 })).toHaveText("guests.xlsx Done");
  await expect(figures).toHaveText(["12", "11", "1"]);
  await expect(merchant.getByText("1 hidden row is left out.")).toBeVisible();
});
