// The steps by which a stranger gets in, and the states of those steps for the test that visits every page.
import { randomInt } from "node:crypto";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Page, expect } from "@playwright/test";
import PostalMime from "postal-mime";
import { newName, post, publishIn } from "./helpers";

export const newAddress = (): string => `${newName()}@example.com`;

let lastNumber = randomInt(1000, 9000);
export const newNumber = (): string => `+1202555${String(++lastNumber)}`;

async function readAll(folder: string, ending: string): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending));
  return Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
}

/** Returns the subject of a mail, or the body of a text, that the site with a mail server has sent to `to`. */
async function messageTo(to: string): Promise<string | undefined> {
  if (!to.includes("@")) {
    const texts = await readAll(join(process.env.MAIL_SITE_FOLDER ?? "", "sms"), ".txt");
    return texts.find((text) => text.startsWith(`To: ${to}\n`))?.replace(to, "");
  }
  const mails = await Promise.all((await readAll(process.env.INBOX_FOLDER ?? "", ".eml")).map((mail) => PostalMime.parse(mail)));
  return mails.find((mail) => mail.to?.[0]?.address === to)?.subject;
}

/** Asks for a code on the page that is shown, and returns it once it has come. */
export async function askForCode(page: Page, to: string): Promise<string> {
  await page.getByRole("textbox").fill(to);
  await page.getByRole("button", { name: "Send me a code" }).click();
  await expect(page.getByLabel("6-digit code")).toBeVisible();
  await expect.poll(() => messageTo(to)).toBeDefined();
  return /\b\d{6}\b/.exec((await messageTo(to)) ?? "")?.[0] ?? "";
}

export async function enterCode(page: Page, code: string): Promise<void> {
  await page.getByLabel("6-digit code").fill(code);
  await page.getByRole("button", { name: "Continue" }).click();
}

/** Types an address or a number, and then the code that is sent to it. */
export async function prove(page: Page, to: string): Promise<void> {
  await enterCode(page, await askForCode(page, to));
}

/** Makes a member list of these holders, and returns the fields that keep a drop for it. */
export async function forMembers(merchant: Page, shop: string, ...holders: string[]): Promise<object> {
  const { id } = await post(merchant, `${shop}/member-lists`, { name: "Club" });
  for (const holder of holders) {
    const path = `/api/v1${shop}/member-lists/${id}/members/${encodeURIComponent(holder)}`;
    await expect(await merchant.request.put(path, { data: {} })).toBeOK();
  }
  return { who: "members", member_list_id: id };
}

/**
 * Brings browsers to each state of getting in, and returns each with its pages by name. `shopper` has
 * a verified address, and `open` makes a browser with no cookies.
 */
export async function seedWaysIn(merchant: Page, shop: string, shopper: Page, open: () => Promise<Page>): Promise<[Page, Record<string, string>][]> {
  const opens_at = new Date(Date.now() + 7200_000).toISOString();
  const drop = async (fields: object) => (await publishIn(merchant, shop, fields))[1];
  const [anyone, soon] = [await drop({ who: "anyone" }), await drop({ who: "anyone", opens_at })];
  const [byPhone, members] = [await drop({ who: "phone", opens_at }), await drop(await forMembers(merchant, shop))];

  const [stranger, guest] = [await open(), await open()];
  await expect(await stranger.request.post(byPhone, { form: { step: "send", to: newNumber() } })).toBeOK();
  await post(guest, "/guests");
  const won = (await post(guest, `${anyone}/claims`, await post(guest, `${anyone}/tickets`))) as { id: string; code?: string };
  const strangers = {
    "one-tap": anyone,
    "cookies-refused": `${anyone}?cookies=refused`,
    "reminder-address": `${soon}?for=reminder`,
    "code-address": byPhone,
    "code-digits": `${byPhone}?step=code`,
    "code-lost": `${members}?step=code`,
  };
  return [
    [stranger, strangers],
    [guest, { "guest-win": anyone, "guest-coupon": `/c/${won.code ?? ""}`, "guest-wallet": "/wallet" }],
    [shopper, { "lacks-phone": byPhone, "not-a-member": members }],
  ];
}
