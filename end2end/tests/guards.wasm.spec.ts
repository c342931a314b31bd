import { expect } from "@playwright/test";
import { hydrated, phone, post, publish, signedIn, test, unfold } from "../helpers";

test("a challenge is solved in the countdown and wins once, however often it is shown", async ({ open }) => {
  const [merchant, shopper] = [await open(), await signedIn(await open(phone))];
  const opens_at = new Date(Date.now() + 3600_000).toISOString();
  const [template, drop] = await publish(merchant, { per_person: 3, opens_at });
  await shopper.goto(drop);
  await hydrated(shopper);
  await expect(shopper.getByRole("timer")).toBeVisible();

  // The merchant turns the check on while the shopper's page is open, so the page must notice by itself.
  const challenged = shopper.waitForResponse("**/fn/challenge");
  await merchant.goto(`${template}/edit`);
  await unfold(merchant, "Limits and how");
  await merchant.getByLabel("Browser check").check();
  await merchant.getByRole("button", { name: "Save" }).click();
  await expect(merchant).toHaveURL(/done=/);
  const first = ((await (await challenged).json()) as { Ok: { challenge: string } }).Ok.challenge;

  const asked = shopper.waitForRequest("**/fn/ticket", { timeout: 90_000 });
  await merchant.request.patch(`/api/v1${template}`, { data: { opens_at: null } });
  await shopper.getByRole("button", { name: "Grab" }).click();
  const sent = new URLSearchParams((await asked).postData() ?? "");
  expect(sent.get("challenge")).toBe(first);
  await expect(shopper.getByText("You won!")).toBeVisible();

  const replay = { challenge: first, number: Number(sent.get("number")) };
  const { ticket } = (await post(shopper, `${drop}/tickets`, replay)) as unknown as { ticket: string };
  expect((await shopper.request.post(`/api/v1${drop}/claims`, { data: { ticket } })).status()).toBe(200);
  const thief = await signedIn(await open());
  expect((await thief.request.post(`/api/v1${drop}/tickets`, { data: replay })).status()).toBe(403);
  expect(await (await merchant.request.get(`/api/v1${template}`)).json()).toMatchObject({ issued: 1 });

  await shopper.getByRole("button", { name: "Grab another" }).click();
  await expect(shopper.locator(".won .code")).toHaveCount(2, { timeout: 90_000 });
});
