import { expect } from "@playwright/test";
import { cameraArguments, showToCamera } from "../camera";
import { hydrated, inviteCashier, phone, publish, signedIn, test } from "../helpers";

test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: cameraArguments } });

test("a cashier scans and redeems on bad Wi-Fi, is told of a second try, and undoes it", async ({ open }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
  const [template, drop] = await publish(merchant);
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await shopper.getByRole("link", { name: "Show coupon" }).click();
  await expect(shopper.getByText("Unused")).toBeVisible();
  await showToCamera(shopper);

  const cashier = await inviteCashier(merchant, template.replace(/\/templates.*/, ""), await open(phone));
  const scan = async () => {
    await hydrated(cashier);
    await cashier.getByRole("button", { name: "Scan with the camera" }).click();
    await expect(cashier.locator(".face-worth")).toHaveText("$3 off");
  };
  await scan();
  await cashier.getByLabel("Bill").fill("12.50");
  await cashier.getByLabel("Bill").press("Enter");
  await expect(cashier.locator(".charge strong")).toHaveText("$9.50");

  // The first request reaches the server, but its answer is lost.
  await hydrated(cashier);
  await cashier.route(
    "**/till",
    async (route) => {
      await route.fetch({ maxRedirects: 0 });
      await route.abort();
    },
    { times: 1 },
  );
  await cashier.getByRole("button", { name: "Redeem" }).click();
  await expect(cashier.getByRole("status")).toHaveText("Redeemed.");
  await shopper.reload();
  await expect(shopper.getByText("Used", { exact: true })).toBeVisible();

  await scan();
  await expect(cashier.getByRole("alert")).toContainText("already used");
  await expect(cashier.locator(".pairs")).toContainText(/When.*Till.*By\s*u-/);
  await cashier.getByRole("button", { name: "Undo" }).click();
  await expect(cashier.getByRole("status")).toContainText("Undone");
  await shopper.reload();
  await expect(shopper.getByText("Unused")).toBeVisible();
  await scan();
  await expect(cashier.getByLabel("Bill")).toBeFocused();
});
