// The steps by which a stranger gets in, and the states of those steps for the test that visits every page.
import { randomInt } from "node:crypto";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { type Page, expect } from "@playwright/test";
import PostalMime, { type Email } from "postal-mime";
import { newName, post, publishIn } from "./helpers";

export const newAddress = (): string => `${newName()}@example.com`;

export const newNumber = (): string => `+1212${String(randomInt(200, 900))}${String(randomInt(1000, 10_000))}`;

async function readAll(folder: string, ending: string): Promise<string[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending));
  return Promise.all(names.map((name) => readFile(join(folder, name), "utf8")));
}

/** Returns the mails that the site with a mail server has sent to `to`. */
export async function mailsTo(to: string): Promise<Email[]> {
  const mails = await Promise.all((await readAll(process.env.INBOX_FOLDER ?? "", ".eml")).map((mail) => PostalMime.parse(mail)));
  return mails.filter((mail) => mail.to?.[0]?.address === to);
}

/** Returns the subjects of the mails, or the bodies of the texts, that either site has sent to `to`. */
async function messagesTo(to: string): Promise<string[]> {
  if (!to.includes("@")) {
    const folders = [process.env.SITE_FOLDER, process.env.MAIL_SITE_FOLDER];
    const texts = await Promise.all(folders.map((folder) => readAll(join(folder ?? "", "sms"), ".txt")));
    return texts.flat().filter((text) => text.startsWith(`To: ${to}\n`));
  }
  return (await mailsTo(to)).map((mail) => mail.subject ?? "");
}

/** Presses the button that sends a code to `to`, and returns that code once it has come. */
export async function pressForCode(page: Page, button: string, to: string): Promise<string> {
  const earlier = await messagesTo(to);
  const latest = async (): Promise<string | undefined> => (await messagesTo(to)).find((message) => !earlier.includes(message));
  await page.getByRole("button", { name: button }).click();
  await expect(page.getByLabel("6-digit code")).toBeVisible();
  await expect.poll(latest).toBeDefined();
  return /\b\d{6}\b/.exec((await latest()) ?? "")?.[0] ?? "";
}

/** Types an address or a number into the page's one field, and returns the code that is sent to it. */
export async function askForCode(page: Page, to: string): Promise<string> {
  await page.getByRole("textbox").fill(to);
  return pressForCode(page, "Send me a code", to);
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
 * a verified address, and `open` makes a browser with no cookies. The first page is a sign-in link's,
 * which lasts only five minutes.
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
  const link = (await post(merchant, `${shop}/sign-in-links`, { customer: "1042" })) as { id: string; url?: string };
  const strangers = {
    "one-tap": anyone,
    "cookies-refused": `${anyone}?cookies=refused`,
    "reminder-address": `${soon}?for=reminder`,
    "code-address": byPhone,
    "code-digits": `${byPhone}?step=code`,
    "code-lost": `${members}?step=code`,
  };
  const guests = { "sign-in-link": link.url ?? "", "guest-win": anyone, "guest-coupon": `/c/${won.code ?? ""}`, "guest-wallet": "/wallet", guest: "/me" };
  return [
    [guest, guests],
    [stranger, strangers],
    [shopper, { "lacks-phone": byPhone, "not-a-member": members }],
  ];
}
