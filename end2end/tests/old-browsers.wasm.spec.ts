import { type Page, expect } from "@playwright/test";
import { hydrated, phone, post, publish, signedIn, test } from "../helpers";

const waysToLackWasm: Record<string, (page: Page) => Promise<unknown>> = {
  "has no WebAssembly": (page) => page.addInitScript("delete window.WebAssembly"),
  "fails to download the wasm": (page) => page.route("**/*.wasm", (route) => route.abort()),
  "fails to download the wasm's script": (page) => page.route("**/islands.js", (route) => route.abort()),
};

const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();

for (const [lack, arrange] of Object.entries(waysToLackWasm)) {
  test(`Grab wakes at the opening in a browser that ${lack}`, async ({ open }) => {
    const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
    // This is further off than one of the browser's timers can wait.
    const days = 30;
    const [template, drop] = await publish(merchant, { opens_at: inSeconds(days * 86_400) });
    await arrange(shopper);
    await shopper.clock.install();
    await shopper.goto(drop);
    const grab = shopper.getByRole("button", { name: "Grab" });
    await expect(grab).toBeDisabled();

    await merchant.request.patch(`/api/v1${template}`, { data: { opens_at: null } });
    await expect(grab).toBeDisabled();
    await shopper.clock.setSystemTime(inSeconds(days * 86_400 + 60));
    await grab.click();
    await expect(shopper.getByText("You won!")).toBeVisible();
    await expect(shopper.locator("html[data-hydrated]")).not.toBeAttached();
  });
}

test("a browser that has the wasm is not reloaded at the opening", async ({ open }) => {
  const [, drop] = await publish(await open(), { opens_at: inSeconds(3600) });
  const shopper = await signedIn(await open(phone));
  await shopper.clock.install();
  await shopper.goto(drop);
  await hydrated(shopper);
  await shopper.evaluate("window.isFirstLoad = true");
  await shopper.clock.fastForward(7200_000);
  for (let poll = 0; poll < 2; poll++) await shopper.waitForResponse("**/fn/drop?*");
  expect(await shopper.evaluate("window.isFirstLoad")).toBe(true);
});

test("Redeem gives up on a silent server and tries again, without AbortSignal.timeout", async ({ open }) => {
  const merchant = await open(phone);
  const [template, drop] = await publish(merchant);
  const claim = await post(merchant, `${drop}/claims`, await post(merchant, `${drop}/tickets`));
  await merchant.addInitScript("delete AbortSignal.timeout");
  await merchant.goto(template.replace(/templates.*/, "till"));
  await merchant.locator("#code").fill((claim as unknown as { code: string }).code);
  await merchant.locator("#code").press("Enter");
  await merchant.getByLabel("Bill").fill("1250");
  await merchant.getByLabel("Bill").press("Enter");
  await expect(merchant.locator(".charge strong")).toHaveText("$1,247.00");
  await hydrated(merchant);

  await merchant.route("**/till", () => undefined, { times: 1 });
  await merchant.getByRole("button", { name: "Redeem" }).click();
  await expect(merchant.getByText("Redeemed.")).toBeVisible();
});
