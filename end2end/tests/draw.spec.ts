import { expect } from "@playwright/test";
import { closeDraw, gotoDespiteReload, phone, publish, openShop, test, verified } from "../helpers";

const inAnHour = (): string => new Date(Date.now() + 3600_000).toISOString();

test("three shoppers enter a draw, one wins, and all can see why", async ({ open }) => {
  const merchant = await open();
  await merchant.goto(`${await openShop(merchant)}/templates/new?goal=draw`);
  await merchant.getByLabel("Name", { exact: true }).fill("Last croissant");
  await merchant.getByRole("textbox", { name: "Amount", exact: true }).fill("3");
  await merchant.getByLabel("How many winners").fill("1");
  await merchant.getByLabel("Closes").clear();
  await merchant.getByRole("button", { name: "Publish" }).click();
  await expect(merchant.getByRole("alert")).toContainText("A draw needs a closing time");
  await merchant.getByLabel("Closes").fill("2999-01-01T10:00");
  await merchant.getByRole("button", { name: "Publish" }).click();
  const drop = await merchant.locator(".url").innerText();
  // This site has texts and no mail server, so the form chose phone numbers. These shoppers have addresses.
  const made = `/api/v1${new URL(merchant.url()).pathname}`;
  expect(await (await merchant.request.get(made)).json()).toMatchObject({ who: "phone", verified_only: false });
  await expect(await merchant.request.patch(made, { data: { who: "email" } })).toBeOK();

  const shoppers = [await verified(await open(phone)), await verified(await open(phone)), await verified(await open(phone))];
  const visitor = await open(phone);
  await visitor.goto(drop);
  await visitor.getByRole("link", { name: "How it works" }).click();
  const commitment = await visitor.locator("dd.hash").innerText();
  for (const shopper of shoppers) {
    await shopper.goto(drop);
    await shopper.getByRole("button", { name: "Enter the draw" }).click();
    await expect(shopper.getByText("You’re in the draw.")).toBeVisible();
  }
  const template = new URL(merchant.url()).pathname;
  await closeDraw(merchant, template);

  const results: string[] = [];
  for (const shopper of shoppers) {
    await gotoDespiteReload(shopper, drop);
    await expect(shopper.getByText("The winners have been drawn")).toBeVisible();
    const result = /You won!|didn’t win.*number \d/s.exec(await shopper.locator(".won").innerText())?.[0].replace(/\s+/g, " ") ?? "";
    await shopper.getByRole("link", { name: "See the draw" }).click();
    results[Number(await shopper.getByRole("row", { name: "You" }).getByRole("cell").first().innerText()) - 1] = result;
  }
  expect(results).toEqual(["You won!", "didn’t win this time. You’re number 1", "didn’t win this time. You’re number 2"]);
  await visitor.reload();
  await expect(visitor.locator("dd.hash")).toHaveText([commitment, /^[0-9a-f]{64}$/, /^[0-9a-f]{64}$/]);
  await expect(visitor.getByRole("row", { name: "Won" })).toHaveCount(1);
  await expect(visitor.getByRole("heading", { name: "What it can’t prove" })).toBeVisible();
});

test("a merchant repeats a drop on weekdays, and a shopper asks to be reminded", async ({ open }) => {
  const [merchant, shopper] = [await open(), await verified(await open(phone))];
  const [template] = await publish(merchant, { opens_at: inAnHour() });
  await merchant.goto(template);
  await merchant.getByText("More actions").click();
  await merchant.getByRole("link", { name: "Repeat on a schedule" }).click();
  await merchant.getByLabel("At", { exact: true }).fill("15:30");
  await merchant.getByRole("button", { name: "Show next times" }).click();
  await expect(merchant.locator(".times li")).toHaveText(Array<RegExp>(5).fill(/^(Mon|Tue|Wed|Thu|Fri) .* 15:30$/));
  await merchant.getByRole("button", { name: "Start" }).click();
  await expect(merchant.getByText("Every weekday at 15:30, 100 each time, open for 1 hour")).toBeVisible();

  await shopper.goto(await merchant.locator(".url").innerText());
  await shopper.getByRole("button", { name: "Remind me" }).click();
  await shopper.getByRole("button", { name: "Cancel reminder" }).click();
  await expect(shopper.getByRole("button", { name: "Remind me" })).toBeVisible();
  const download = shopper.waitForEvent("download");
  await shopper.getByRole("link", { name: "Add to calendar" }).click();
  expect((await download).suggestedFilename()).toBe("dibs.ics");

  await merchant.getByRole("button", { name: "Pause" }).click();
  await shopper.goto(await merchant.locator(".url").innerText());
  await expect(shopper.getByText("The next one isn’t scheduled yet")).toBeVisible();
});
