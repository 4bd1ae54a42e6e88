import { browserSession, openPanel } from "../cli/browser/devtools.ts";
import { expect, ownBrowserTest as test } from "./support/browser.ts";
import { countingGame, untilResults } from "./support/panel.ts";

test("another site gets nothing until it is switched on from the toolbar, and nothing once it is off", async ({
  page,
  context,
  serve,
}) => {
  const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
  const extensionId = new URL(worker.url()).host;
  // The browser's own permission prompt cannot be clicked by a test, so the answer is given beforehand.
  await page.goto("chrome://extensions");
  await page.evaluate((id) => chrome.developerPrivate.addHostPermission(id, "http://game.test/*"), extensionId);

  const url = `http://game.test:${(await serve(countingGame())).port}/`;
  const hasBridgeAfterReload = async () => (await page.reload(), page.evaluate(() => "__MISPREDICT__" in window));
  await page.goto(url);
  expect(await hasBridgeAfterReload()).toBe(false);
  const { panel } = await openPanel(page);
  await expect(panel.getByTestId("empty-state")).toContainText("not enabled on game.test");

  const browser = await browserSession(context);
  async function clickInPopup(name) {
    await page.bringToFront();
    const { targetInfos } = await browser.send("Target.getTargets", { filter: [{ type: "tab" }] });
    await browser.send("Extensions.triggerAction", {
      id: extensionId,
      targetId: targetInfos.find((tab) => tab.url === url).targetId,
    });
    const popup = () => context.pages().find((each) => each.url().endsWith("popup.html"));
    await expect.poll(popup).toBeTruthy();
    await popup().getByRole("button", { name }).click();
    await expect(popup().getByRole("button", { name: "Reload the page" })).toBeVisible();
    await popup().close();
  }

  await clickInPopup("Switch on");
  await expect.poll(hasBridgeAfterReload).toBe(true);
  await page.evaluate(() => play(2));
  await untilResults(panel, 2);

  await clickInPopup("Switch off");
  await expect.poll(hasBridgeAfterReload).toBe(false);
});
