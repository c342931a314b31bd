import { expect } from "@playwright/test";
import { phone, signedIn, test } from "../helpers";

test("a shop's place is guessed from the browser's time zone, and its colour reaches its pages", async ({ open }) => {
  const owner = await signedIn(await open({ ...phone, locale: "en-US", timezoneId: "Asia/Calcutta" }));
  await owner.goto("/shops/new");
  await expect(owner.getByLabel("Country")).toHaveValue("IN");
  await expect(owner.getByLabel("Currency")).toHaveValue("INR");
  await expect(owner.getByLabel("Time zone").locator("option:checked")).toHaveText("Kolkata time");
  await owner.getByLabel("Country").selectOption("AU");
  await expect(owner.getByLabel("Time zone")).toHaveValue("Australia/Sydney");
  await owner.getByLabel("Shop name").fill("Maria's");
  await owner.getByRole("button", { name: "Open shop" }).click();
  await expect(owner.getByText("Your shop is open.")).toBeVisible();

  await owner.goto(`${new URL(owner.url()).pathname}/look`);
  await owner.getByLabel("My own").check();
  await owner.getByLabel("Colour", { exact: true }).fill("#14634a");
  await owner.getByRole("button", { name: "Save" }).click();
  await expect(owner.getByText("Saved.")).toBeVisible();
  const shopper = await open();
  await shopper.goto(`/sign-in?next=/s/${await owner.getByLabel("Short address").inputValue()}`);
  await expect(shopper.getByRole("button", { name: "Send me a code" })).toHaveCSS("background-color", "rgb(20, 99, 74)");
});

test("a guess that comes late leaves the person's own choices alone", async ({ open }) => {
  const owner = await signedIn(await open({ ...phone, locale: "en-US", timezoneId: "Asia/Calcutta" }));
  let release = (): void => {};
  const chosen = new Promise<void>((resolve) => (release = resolve));
  await owner.route("**/till_bg.wasm", async (route) => {
    await chosen;
    await route.continue();
  });
  await owner.goto("/shops/new");
  await owner.getByLabel("Country").selectOption("AU");
  await owner.getByLabel("Currency").selectOption("EUR");
  release();
  await expect(owner.getByLabel("Time zone")).toHaveValue("Australia/Sydney");
  await expect(owner.getByLabel("Country")).toHaveValue("AU");
  await expect(owner.getByLabel("Currency")).toHaveValue("EUR");
});
