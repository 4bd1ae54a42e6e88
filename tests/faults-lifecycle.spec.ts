import type { Frame, Page } from "@playwright/test";
import { browserSession, openPanel } from "../cli/browser/devtools.ts";
import { expect, EXTENSION, ownBrowserTest, panelTest, test } from "./support/browser.ts";
import { counts, setLink } from "./support/panel.ts";
import { promptGame } from "./support/prompt-game.ts";
import { openSocket, quickestEcho } from "./support/sockets.ts";

/** Begins at once and outlasts any wait here, so a held message arrives only if the link lets it go. */
const LONG_STALL = "59800/60";

async function expectExactly(panel: Frame, results: number) {
  await expect.poll(() => counts(panel), { intervals: [100] }).toEqual({ corrections: results, results });
  await expect(panel.getByTestId("skipped")).toHaveCount(0);
}

const expectSlowed = (game: Page | Frame, ms: number) =>
  expect.poll(() => quickestEcho(game), { intervals: [50] }).toBeGreaterThanOrEqual(ms - 1);

/** Sends rising numbers, and gives a function that stops and checks that each came back once, in order. */
async function sendNumbers(page: Page) {
  await page.evaluate(() => {
    Object.assign(window, { sent: 0, echoed: [] });
    socket.onmessage = ({ data }) => echoed.push(Number(data));
    window.sending = setInterval(() => socket.send(sent++), 10);
  });
  return async () => {
    const sent = await page.evaluate(() => (clearInterval(sending), sent));
    await expect.poll(() => page.evaluate(() => echoed)).toEqual([...Array(sent).keys()]);
    await page.evaluate(() => (socket.onmessage = null));
  };
}

panelTest(
  "two tabs keep their own recording and link, and closing DevTools in a stall loses no message",
  async ({ page, context, serve }) => {
    const site = await serve(promptGame());
    async function start(tab: Page, ticks: number) {
      await tab.goto(site.url);
      await openSocket(tab, site.echoUrl);
      await tab.evaluate((ticks) => play(ticks), ticks);
      const opened = await openPanel(tab);
      await expectExactly(opened.panel, ticks);
      return opened;
    }
    const first = await start(page, 5);
    await setLink(first.panel, { Latency: 100 });
    await expectSlowed(page, 100);
    const other = await context.newPage();
    const second = await start(other, 9);
    await expect(second.panel.getByRole("button", { name: /Link on/ })).toHaveCount(0);

    const expectAllEchoed = await sendNumbers(other);
    await setLink(second.panel, { Stall: LONG_STALL });
    await other.waitForFunction(() => sent - echoed.length > 30);
    await expectSlowed(page, 100);
    expect(await other.evaluate(() => sent - echoed.length)).toBeGreaterThan(10);
    await second.close();
    await expectAllEchoed();

    await page.bringToFront();
    expect(await quickestEcho(page)).toBeGreaterThanOrEqual(99);
    await page.evaluate(() => play(1));
    await expectExactly(first.panel, 6);
  },
);

test("frames come and go, and the page returns from the back/forward cache", async ({ page, context, serve }) => {
  const site = await serve({ ...promptGame(), "/away": "<title>away</title>" });
  await page.goto(site.url);
  const { panel } = await openPanel(page);
  await setLink(panel, { Latency: 60 });
  let played = 0;

  for (const host of ["127.0.0.1", "game.localhost"]) {
    await test.step(`a frame on ${host}`, async () => {
      const element = await page.evaluateHandle(async (src) => {
        const iframe = document.body.appendChild(Object.assign(document.createElement("iframe"), { src }));
        await new Promise((resolve) => (iframe.onload = resolve));
        return iframe;
      }, `http://${host}:${site.port}/`);
      const frame = await element.contentFrame();
      await openSocket(frame, site.echoUrl);
      await frame.evaluate(() => play(4));
      await expectSlowed(frame, 60);
      await expectExactly(panel, (played += 4));
      // These are still in the open batch as the frame goes.
      await frame.evaluate(() => play(2));
      await element.evaluate((iframe) => iframe.remove());
      await expectExactly(panel, (played += 2));
    });
  }
  await panel.getByRole("button", { name: "More link settings" }).click();
  await expect(panel.getByRole("group", { name: "Connections" })).toContainText("No connection is open");
  await expect(panel.getByLabel("Entity").locator("option")).toHaveText([/All/, /^player/, /^player/]);

  await test.step("the back/forward cache", async () => {
    // Playwright loses track of a restored page, so this speaks the protocol itself.
    const tab = await context.newCDPSession(page);
    const run = async (expression: string) =>
      (await tab.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true })).result.value;
    await run(`addEventListener("pageshow", ({ persisted }) => (window.persisted = persisted)); play(3)`);
    await expectExactly(panel, (played += 3));
    // These are still in the open batch as the page is put away.
    await Promise.all([page.waitForURL("**/away"), run(`play(2); location.href = "/away"`)]);
    await setLink(panel, { Latency: 120 });
    await run("history.back()");
    await expect.poll(() => run("window.persisted").catch(() => undefined)).toBe(true);
    await run("play(5)");
    await expectExactly(panel, (played += 7));
    const roundTrip = await run(`new Promise((resolve) => {
      const socket = new WebSocket("${site.echoUrl}");
      socket.onopen = () => socket.send(performance.now());
      socket.onmessage = ({ data }) => resolve(performance.now() - data);
    })`);
    expect(roundTrip).toBeGreaterThanOrEqual(119);
  });
});

ownBrowserTest("the extension is reloaded under a running game", async ({ page, context, serve }) => {
  const site = await serve({ ...promptGame(), "/favicon.ico": "" });
  const errors: string[] = [];
  page.on("pageerror", ({ message }) => errors.push(message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(site.url);
  await openSocket(page, site.echoUrl);
  const { panel, devtools } = await openPanel(page);
  await page.evaluate(() => void setInterval(() => play(1), 30));
  const expectAllEchoed = await sendNumbers(page);
  await setLink(panel, { Stall: LONG_STALL });
  await page.waitForFunction(() => sent - echoed.length > 30);

  // Chromium closes DevTools along with the extension.
  const browser = await browserSession(context);
  await Promise.all([devtools.waitForEvent("close"), browser.send("Extensions.loadUnpacked", { path: EXTENSION })]);
  const reopened = (await openPanel(page)).panel;
  await expect(reopened.getByRole("tabpanel")).toContainText(/Reload to start recording.*extension updates/);
  await page.waitForFunction(() => sent - echoed.length < 3);
  await expectAllEchoed();

  await Promise.all([page.waitForEvent("load"), reopened.getByRole("button", { name: "Reload" }).click()]);
  await page.evaluate(() => play(3));
  await expectExactly(reopened, 3);
  expect(errors).toEqual([]);
});
