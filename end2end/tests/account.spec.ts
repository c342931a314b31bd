// Signs in with a code, and changes how an account is reached.
import { type Page, expect } from "@playwright/test";
import { enterCode, newAddress, newNumber, pressForCode } from "../getting-in";
import { openShop, password, phone, signedIn, test, unfold } from "../helpers";

/** Presses the button that texts a code to `number`, and enters that code. */
async function confirm(page: Page, button: string, number: string): Promise<void> {
  await enterCode(page, await pressForCode(page, button, number));
}

test("someone with only a number signs in, changes it, sets a password and leaves", async ({ open }) => {
  // Texts go only to the countries of the site's shops.
  await openShop(await open());
  const [shopper, first, second] = [await open(phone), newNumber(), newNumber()];
  await shopper.goto("/account");
  await shopper.getByLabel("Mobile number").fill(first);
  await confirm(shopper, "Send me a code", first);
  await expect(shopper.getByRole("heading", { name: first })).toBeVisible();
  await expect(shopper.getByText("your only way to sign in")).toBeVisible();

  await shopper.getByRole("link", { name: "Change number" }).click();
  await confirm(shopper, `Send a code to ${first}`, first);
  await shopper.getByLabel("New number").fill(second);
  await confirm(shopper, "Text a code to this number", second);
  await expect(shopper.getByRole("heading", { name: second })).toBeVisible();

  await shopper.getByRole("link", { name: "Set a password" }).click();
  await confirm(shopper, `Send a code to ${second}`, second);
  await shopper.getByLabel("New password").fill(password);
  await shopper.getByRole("button", { name: "Save password" }).click();
  await expect(shopper.getByRole("status")).toContainText("Password saved");
  await shopper.getByRole("button", { name: "Sign out" }).click();
  await expect(shopper.getByRole("status")).toContainText("You’re signed out");

  await shopper.goto("/account/delete");
  await shopper.getByLabel("Username").fill(second);
  await shopper.getByLabel("Password").fill(password);
  await shopper.getByRole("button", { name: "Sign in" }).click();
  await confirm(shopper, `Send a code to ${second}`, second);
  await shopper.getByRole("button", { name: "Delete it for good" }).click();
  await expect(shopper.getByRole("status")).toContainText("Your account is deleted");
});

test("a new address takes the password, keeps what was typed, and can be withdrawn", async ({ open }) => {
  const [shopper, address] = [await signedIn(await open(phone)), newAddress()];
  await shopper.goto("/account");
  await unfold(shopper, "Add an address");
  await shopper.getByLabel("Email", { exact: true }).fill(address);
  await shopper.getByLabel("Password", { exact: true }).fill("a wrong guess");
  await shopper.getByRole("button", { name: "Send a verification link" }).click();
  await expect(shopper.getByRole("alert")).toContainText("isn’t your current password");
  await shopper.getByLabel("Password").fill(password);
  await shopper.getByRole("button", { name: "Send a verification link" }).click();
  await expect(shopper.getByText(`${address} Not verified`)).toBeVisible();
  await shopper.getByRole("button", { name: "Don’t use this address" }).click();
  await expect(shopper.getByText("You have no email address here yet.")).toBeVisible();
});
