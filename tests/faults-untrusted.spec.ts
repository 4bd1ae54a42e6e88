import type { Frame } from "@playwright/test";
import { LIMITS } from "../trace/limits.ts";
import { FROM_BRIDGE, PROTOCOL } from "../trace/protocol.ts";
import { counts, openDiff } from "./support/panel.ts";
import { promptGame } from "./support/prompt-game.ts";
import { expect, panelTest as test } from "./support/browser.ts";

const MARKUP = '<img src="data:," onerror="window.ran = true"><b id="planted">\u001b[31m%c';

async function skipped(panel: Frame, reason: RegExp) {
  const rows = await panel.getByTestId("skipped").locator("li").allTextContents();
  return rows.filter((row) => reason.test(row)).reduce((sum, row) => sum + parseInt(row), 0);
}

test("nothing that a page sends breaks the panel", async ({ page, serve, opened }) => {
  const site = await serve(promptGame());
  const said: string[] = [];
  page.on("console", (message) => said.push(message.text()));
  await page.goto(site.url);
  const { panel, devtools } = opened;
  const errors: Error[] = [];
  for (const each of [page, devtools]) each.on("pageerror", (error) => errors.push(error));
  const show = (name: string) => panel.getByRole("tab", { name }).click();
  const clear = () => panel.getByRole("button", { name: "Clear", exact: true }).click();

  await test.step("markup and escapes are shown as text", async () => {
    await page.evaluate((text) => {
      const state = { [`field${text}`]: `predicted${text}` };
      const entity = mispredict.track(`entity${text}`, { state: () => state });
      entity.step(1, { [text]: text }, () => {});
      entity.server(1, { [`field${text}`]: `server${text}` });
      entity.check(`check${text}`, { message: `message${text}`, fix: `fix${text}`, severity: "fault" });
      mispredict.reading(`reading${text}`, 1, `unit${text}`);
      mispredict.command(`command${text}`, "refused", `reason${text}`);
    }, MARKUP);
    const expectAsText = async (...names: string[]) => {
      for (const name of names) await expect(panel.getByRole("tabpanel")).toContainText(`${name}<img src=`);
      await expect(panel.locator("img, #planted")).toHaveCount(0);
    };
    await expectAsText("reading", "unit");
    await openDiff(panel);
    await expectAsText("entity", "field");
    await expect(panel.getByRole("table", { name: "Field diff" })).toContainText(/predicted<img.*server<img/);
    await show("Fields");
    await expectAsText("field");
    await show("Checks");
    await expectAsText("check", "message", "fix", "command", "reason");
    expect(await panel.evaluate(() => window.ran)).toBeUndefined();
    await expect.poll(() => said.join()).toContain("\\x1b[31m%c");
    expect(said.join()).not.toContain("\u001b");
  });

  await test.step("a flood through the API is cut off and counted", async () => {
    await clear();
    const calls = 3 * LIMITS.eventsPerSecond;
    await page.evaluate((calls) => {
      for (let call = 0; call < calls; call++) mispredict.rtt(1);
    }, calls);
    await expect.poll(() => skipped(panel, /events in a second|left the page's buffer/)).toBeGreaterThan(0);
    expect(await skipped(panel, /./)).toBeLessThan(calls);
  });

  await test.step("forged messages are refused and counted, and nothing is recorded twice", async () => {
    // The allowance of events is by the second, and the flood has used this one's.
    await expect.poll(async () => (await page.evaluate(() => play(1)), (await counts(panel)).results)).toBeTruthy();
    await page.reload();
    await clear();
    await page.evaluate(() => play(10));
    await expect.poll(() => counts(panel)).toEqual({ corrections: 10, results: 10 });
    await page.evaluate(
      ([name, protocol, longest]) => {
        const forge = (detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
        const status = { type: "status", protocol, url: "", runtimes: [], sockets: 0, sent: 0 };
        for (let page = 0; page < 1100; page++) forge(JSON.stringify({ ...status, page: `forged ${page}` }));
        forge("x".repeat(longest + 1));
        for (let round = 0; round < 5000; round++) ["{", "null", '{"type":"batch"}', { round }].forEach(forge);
      },
      [FROM_BRIDGE, PROTOCOL, LIMITS.message] as const,
    );
    await expect.poll(() => skipped(panel, /Refused|malformed/)).toBeGreaterThanOrEqual(20_001);
    expect(await skipped(panel, /Refused/)).toBeGreaterThan(5001);
    await page.evaluate(() => play(5));
    await expect.poll(() => counts(panel)).toEqual({ corrections: 15, results: 15 });
    expect((await openDiff(panel)).tick).toBe(1);
  });

  await test.step("a bridge of another version is told apart, each way", async () => {
    const advice = { [PROTOCOL - 1]: "Update the bridge: reload the page", [PROTOCOL + 1]: "Update the panel" };
    for (const [protocol, text] of Object.entries(advice)) {
      await page.evaluate(
        ([name, protocol]) => {
          const rewrite = (event) => {
            const message = JSON.parse(event.detail);
            if (message.protocol === protocol) return;
            event.stopImmediatePropagation();
            const detail = JSON.stringify({ type: "status", protocol, layout: "unknown" });
            document.dispatchEvent(new CustomEvent(name, { detail }));
          };
          addEventListener(name, rewrite, { capture: true });
        },
        [FROM_BRIDGE, Number(protocol)] as const,
      );
      await expect(panel.getByRole("alert")).toContainText(text);
      await expect(panel.getByRole("alert")).toBeVisible();
      await page.reload();
      await expect(panel.getByRole("alert")).toHaveCount(0);
    }
  });
  expect(errors).toEqual([]);
});
