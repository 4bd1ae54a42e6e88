import { expect, panelTest as test } from "./support/browser.ts";
import { setLink } from "./support/panel.ts";
import { openSocket, quickestEcho } from "./support/sockets.ts";

test("the panel slows one direction, exempts a connection, spikes and drops, on a game with no prediction", async ({
  page,
  context,
  serve,
  panel,
}) => {
  const site = await serve({ "/": "<title>game</title>" });
  await page.goto(site.url);
  await openSocket(page, site.echoUrl);
  await openSocket(page, site.echoUrl.replace("echo", "chat?token=secret"), "chat");

  await panel.getByRole("button", { name: "More link settings" }).click();
  await setLink(panel, { "Up latency": 200 });
  await expect.poll(() => quickestEcho(page, "chat")).toBeGreaterThanOrEqual(199);
  const connections = panel.getByRole("group", { name: "Connections" });
  await connections.getByRole("checkbox", { name: /\/chat/ }).uncheck();
  await expect(connections).not.toContainText("secret");
  await expect.poll(() => quickestEcho(page, "chat")).toBeLessThan(100);
  expect(await quickestEcho(page)).toBeGreaterThanOrEqual(199);

  await panel.getByRole("button", { name: /Link on/ }).click();
  await page.evaluate(() => {
    window.slowest = 0;
    socket.onmessage = ({ data }) => (slowest = Math.max(slowest, performance.now() - Number(data)));
    socket.onclose = ({ code }) => (window.closeCode = code);
    setInterval(() => socket.readyState === 1 && socket.send(performance.now()), 20);
  });
  await panel.getByRole("button", { name: "Spike now" }).click();
  await page.waitForFunction(() => slowest > 700);

  // A test's key presses go to the page and never reach the browser's shortcuts, so this fires the shortcut's event.
  const worker = context.serviceWorkers().find((each) => each.url().endsWith("background.js"));
  // The browser leaves a shortcut unassigned when it has a use of its own for the keys.
  const commands = await worker.evaluate(() => chrome.commands.getAll());
  expect(commands.filter(({ shortcut }) => shortcut).map(({ name }) => name)).toEqual(["drop", "spike"]);
  await worker.evaluate(async () => {
    for (const tab of await chrome.tabs.query({})) chrome.commands.onCommand.dispatch("drop", tab);
  });
  await expect.poll(() => page.evaluate(() => window.closeCode)).toBe(1006);
  expect(await page.evaluate(() => chat.readyState)).toBe(1);
});
