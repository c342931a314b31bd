// The set-up link works once, so this starts a site of its own. The file's name keeps that to once a run.
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { password, test, unfold } from "../helpers";
import { start } from "../serve";
import { startSmtp } from "../smtp";

test("the set-up link leads through the account, mail and the first shop", async ({ open }) => {
  const [smtp, stop] = [await startSmtp(), await start("NEW_SITE")];
  try {
    const operator = await open({ viewport: { width: 320, height: 640 } });
    const step = operator.locator('[aria-current="step"]');
    await operator.goto(process.env.NEW_SITE_SETUP_LINK ?? "");
    await expect(step).toHaveText("Account");
    await operator.getByLabel("Username").fill("boss");
    await operator.getByLabel("Password").fill(password);
    await operator.getByLabel("Email").fill("boss@x.example");
    await operator.getByRole("button", { name: "Create account" }).click();

    await expect(step).toHaveText("Mail");
    await operator.getByRole("link", { name: "Skip mail for now" }).click();
    await expect(step).toHaveText("First shop");
    await operator.goBack();
    await operator.getByLabel("Host", { exact: true }).fill("127.0.0.1");
    await operator.getByLabel("Port (optional)").fill(new URL(smtp.url).port);
    await operator.getByLabel("Sender", { exact: true }).fill("Corner Café <hello@cafe.example>");
    await unfold(operator, "More settings");
    await operator.getByLabel("None", { exact: true }).check();
    await operator.getByRole("button", { name: "Save" }).click();
    await expect(operator.getByLabel("Send it to this address")).toHaveValue("boss@x.example");
    await operator.getByRole("button", { name: "Send the test" }).click();
    await expect(operator.locator("samp")).toHaveText("250 ok");
    expect(await operator.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
    const { violations } = await new AxeBuilder({ page: operator }).setLegacyMode().analyze();
    expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);

    await operator.getByRole("link", { name: "Continue to the first shop" }).click();
    await operator.getByLabel("Shop name").fill("Corner Café");
    await operator.getByLabel("Country").selectOption("CN");
    await operator.getByLabel("Currency").selectOption("CNY");
    await operator.getByLabel("Time zone").selectOption("Asia/Shanghai");
    await operator.getByRole("button", { name: "Open shop" }).click();
    await expect(operator.getByText("Your shop is open.")).toBeVisible();
  } finally {
    await stop();
    await smtp.stop();
  }
});
