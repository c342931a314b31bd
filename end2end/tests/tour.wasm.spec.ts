// Visits every page to check its layout and accessibility. Set SHOTS to a folder to save screenshots there.
import { AxeBuilder } from "@axe-core/playwright";
import { type Page, expect } from "@playwright/test";
import { seedCafe } from "../cafe";
import { phone, test, verified } from "../helpers";

/** Opens a page, and describes any serious axe violation, sideways scrolling or unexpected status. */
async function findProblems(page: Page, name: string, path: string): Promise<string[]> {
  const status = (await page.goto(path))?.status();
  if (process.env.SHOTS) await page.screenshot({ path: `${process.env.SHOTS}/${name}.png`, fullPage: true });
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
  return [
    ...serious.map(({ id, nodes }) => `${name}: ${id} at ${nodes[0]?.html ?? ""}`),
    ...(overflow > 0 ? [`${name} scrolls sideways`] : []),
    ...(status === (name.includes("missing") ? 404 : 200) ? [] : [`${name} answers ${String(status)}`]),
  ];
}

for (const [locale, colorScheme] of [["en-US", "light"], ["zh-CN", "dark"]] as const) {
  test(`every page fits its screen and has no serious accessibility fault, in ${locale} and ${colorScheme}`, async ({ open }) => {
    test.setTimeout(600_000);
    const [merchant, visitor] = [await open({ locale, colorScheme }), await open({ locale, colorScheme, ...phone })];
    const shopper = await verified(await open({ locale, colorScheme, ...phone }));
    const paths = await seedCafe(merchant, shopper);
    const signedOut = { "sign-in": "/sign-in", register: "/register", missing: "/drops/1" };
    const found: string[] = [];
    for (const [page, all] of [[merchant, paths.merchant], [shopper, paths.shopper], [visitor, signedOut]] as const) {
      for (const [name, path] of Object.entries(all)) found.push(...(await findProblems(page, `${locale}-${name}`, path)));
    }
    await merchant.setViewportSize(phone.viewport);
    for (const name of ["till", "receipt", "dashboard", "template"]) {
      found.push(...(await findProblems(merchant, `${locale}-${name}-phone`, paths.merchant[name] ?? "")));
    }
    expect(found).toEqual([]);
  });
}
