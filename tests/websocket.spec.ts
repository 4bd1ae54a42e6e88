import { openPanel } from "../cli/browser/devtools.ts";
import { expect, panelTest, test } from "./support/browser.ts";
import { setLink } from "./support/panel.ts";
import { openSocket, quickestEcho } from "./support/sockets.ts";

const BLANK = { "/": "<title>game</title>" };

panelTest(
  "order and content survive every change of the link, and close comes last",
  async ({ page, serve, panel }) => {
    const site = await serve(BLANK);
    const heard = [];
    const closed = new Promise((resolve) =>
      site.sockets.on("connection", (peer) => {
        peer.on("message", (data) => heard.push(data.readUInt32LE()));
        peer.on("close", (code, reason) => resolve([code, String(reason)]));
      }),
    );
    await page.goto(site.url);
    await openSocket(page, site.echoUrl);
    await page.evaluate(() => {
      const reused = new Uint32Array(1);
      socket.binaryType = "arraybuffer";
      window.echoed = [];
      socket.onmessage = ({ data }) => echoed.push(new Uint32Array(data)[0]);
      window.send = () => (socket.send(reused), ++reused[0]);
      window.timer = setInterval(send, 4);
    });
    for (const change of [
      { Latency: 300, Jitter: 250 },
      { Latency: 20 },
      { Stall: "300/0.5" },
      { Latency: "", Jitter: "", Stall: "" },
      { Latency: 200 },
    ]) {
      await setLink(panel, change);
      await page.waitForFunction((count) => echoed.length > count + 100, await page.evaluate(() => echoed.length));
    }
    const { sent, state } = await page.evaluate(() => {
      clearInterval(timer);
      const sent = send();
      socket.close(4001, "bye");
      return { sent, state: socket.readyState };
    });
    expect(state).toBe(2);
    expect(await closed).toEqual([4001, "bye"]);
    const inOrder = (length) => Array.from({ length }, (_, index) => index);
    expect(heard).toEqual(inOrder(sent));
    const echoed = await page.evaluate(() => echoed);
    expect(echoed).toEqual(inOrder(echoed.length));
  },
);

panelTest("a server's last words arrive before its close", async ({ page, serve, panel }) => {
  const site = await serve(BLANK);
  await page.goto(site.url);
  await openSocket(page, site.echoUrl);
  await setLink(panel, { Latency: 200 });
  await expect.poll(() => quickestEcho(page)).toBeGreaterThanOrEqual(199);
  await page.evaluate(() => {
    const log = [];
    socket.onmessage = ({ data }) => log.push([data, socket.readyState]);
    window.ended = new Promise((resolve) => {
      socket.onclose = ({ code, reason, wasClean }) => resolve([...log, [code, reason, wasClean, socket.readyState]]);
    });
  });
  const [peer] = site.sockets.clients;
  peer.send("last");
  peer.close(4002, "kicked");
  expect(await page.evaluate(() => ended)).toEqual([
    ["last", 1],
    [4002, "kicked", true, 3],
  ]);
});

test("the link spares hot reload, survives a reload and ends with DevTools", async ({ page, serve }) => {
  const site = await serve(BLANK);
  await page.goto(site.url);
  const devtools = await openPanel(page);
  await setLink(devtools.panel, { Latency: 300 });
  await page.reload();
  await openSocket(page, site.echoUrl);
  await openSocket(page, site.echoUrl, "hotReload", "vite-hmr");
  await expect.poll(() => quickestEcho(page)).toBeGreaterThanOrEqual(299);
  await expect.poll(() => quickestEcho(page, "hotReload")).toBeLessThan(100);
  await devtools.close();
  await expect.poll(() => quickestEcho(page)).toBeLessThan(100);
});
