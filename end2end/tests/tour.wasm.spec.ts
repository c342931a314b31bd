// Visits every page to check its layout and accessibility. Set SHOTS to a folder to save screenshots there.
import { AxeBuilder } from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";
import { type View, type Visits, seedCafe } from "../cafe";
import { seedDeals } from "../cafe-deals";
import { seedGoods } from "../cafe-goods";
import { seedSecondFactor, seedTestShop } from "../cafe-settings";
import { seedWaysIn } from "../getting-in";
import { test, verified } from "../helpers";

const sizes = { phone: { width: 320, height: 640 }, laptop: { width: 1280, height: 800 } };

/** True if the page, or a table on a phone, is wider than the room that it has. */
function scrollsSideways(): boolean {
  const boxes = [document.documentElement, ...(innerWidth < 600 ? document.querySelectorAll(".table") : [])];
  return boxes.some((box) => box.scrollWidth > box.clientWidth);
}

/** Opens a page, and describes any unexpected status, any sideways scrolling, and any serious axe violation at one size. */
async function findProblems(page: Page, name: string, view: View, axeSize: string): Promise<string[]> {
  const found: string[] = [];
  if (typeof view === "string") {
    const status = (await page.goto(view))?.status();
    if (status !== (name.includes("missing") ? 404 : 200)) found.push(`${name} answers ${String(status)}`);
  } else {
    await test.step(name, () => view(page));
  }
  if (process.env.SHOTS) {
    for (const [size, viewport] of Object.entries(sizes)) {
      await page.setViewportSize(viewport);
      await page.screenshot({ path: `${process.env.SHOTS}/${size}-${name}.png`, fullPage: true });
    }
  }
  await page.evaluate(() => {
    for (const fold of document.querySelectorAll("details")) fold.open = true;
  });
  for (const [size, viewport] of Object.entries(sizes)) {
    await page.setViewportSize(viewport);
    if (await page.evaluate(scrollsSideways)) found.push(`${name} scrolls sideways on a ${size}`);
    if (size !== axeSize) continue;
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    found.push(...serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0]?.html ?? ""}`));
  }
  return found;
}

for (const [locale, colorScheme, axeSize] of [["en-US", "light", "phone"], ["zh-CN", "dark", "laptop"]] as const) {
  test(`every page fits its screen and has no serious accessibility fault, in ${locale} and ${colorScheme}`, async ({ open }) => {
    test.setTimeout(900_000);
    const fresh = () => open({ locale, colorScheme });
    const [merchant, visitor, shopper] = [await fresh(), await fresh(), await verified(await fresh())];
    const paths = await seedCafe(merchant, shopper);
    const signedOut = { "sign-in": `/sign-in?next=${paths.shopper.drop ?? ""}`, register: "/register", missing: "/drops/1" };
    const embeds = { embed: `/embed${paths.shopper.drop ?? ""}`, "embed-sale": `/embed${paths.shopper.offer ?? ""}`, "embed-missing": "/embed/drops/1" };
    const features = [
      ...(await seedDeals(merchant, paths, shopper)),
      ...(await seedGoods(merchant, paths.shop, shopper, visitor)),
      ...(await seedTestShop(merchant, visitor)),
      ...(await seedSecondFactor(await fresh(), await fresh())),
    ];
    const waysIn = await seedWaysIn(merchant, paths.shop, shopper, fresh);
    const visits: Visits[] = [...waysIn, [merchant, paths.merchant], [shopper, paths.shopper], [visitor, { ...signedOut, ...embeds }], ...features];
    const found: string[] = [];
    for (const [page, views] of visits) {
      for (const [name, view] of Object.entries(views)) found.push(...(await findProblems(page, `${locale}-${name}`, view, axeSize)));
    }
    expect(found).toEqual([]);
  });
}
