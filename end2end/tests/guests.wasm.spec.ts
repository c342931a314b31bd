import { expect } from "@playwright/test";
import { hydrated, phone, publish, test } from "../helpers";

test("a stranger's tap wins before the wasm arrives", async ({ open }) => {
  const [[, drop], shopper] = [await publish(await open(), { who: "anyone" }), await open(phone)];
  await shopper.route("**/*.wasm", () => undefined);
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.getByText("You won!")).toBeVisible();
});

test("a stranger's one tap passes the browser check", async ({ open }) => {
  const [[, drop], shopper] = [await publish(await open(), { who: "anyone", proof_of_work: true }), await open(phone)];
  await shopper.goto(drop);
  await shopper.getByRole("button", { name: "Grab" }).click();
  await expect(shopper.getByText("You won!")).toBeVisible({ timeout: 90_000 });
});

test("a stranger whose cookie is not kept wins nothing and is told why, and then a lost answer wins once", async ({ open }) => {
  const [merchant, shopper] = [await open(), await open(phone)];
  const [template, drop] = await publish(merchant, { who: "anyone", per_person: 3 });
  const issued = async () => ((await (await merchant.request.get(`/api/v1${template}`)).json()) as { issued: number }).issued;
  const grab = shopper.getByRole("button", { name: "Grab" });
  await shopper.route(
    "**/fn/ticket",
    async (route) => {
      const response = await route.fetch();
      await shopper.context().clearCookies();
      await route.fulfill({ contentType: "application/json", body: await response.text() });
    },
    { times: 1 },
  );
  await shopper.goto(drop);
  await hydrated(shopper);
  await grab.click();
  await expect(shopper.getByRole("alert")).toContainText("Allow cookies");
  expect(await issued()).toBe(0);

  await hydrated(shopper);
  for (const call of ["ticket", "grab"]) {
    await shopper.route(`**/fn/${call}`, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  }
  await grab.click();
  await expect(shopper.getByText("You won!")).toBeVisible();
  await shopper.goto(drop);
  await expect(shopper.locator(".won .code")).toHaveCount(1);
  expect(await issued()).toBe(1);
});
