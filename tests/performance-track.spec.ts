import { expect, panelTest as test } from "./support/browser.ts";
import { CLASSIC_SCRIPT, setLink } from "./support/panel.ts";
import { openSocket } from "./support/sockets.ts";

test("a Performance recording ties a long frame to a deep replay, and shows steps and stalls", async ({
  page,
  context,
  serve,
  panel,
}) => {
  const site = await serve({ "/": '<script src="/mispredict.js"></script>', "/mispredict.js": CLASSIC_SCRIPT() });
  await page.goto(site.url);
  await openSocket(page, site.echoUrl);
  await context.browser().startTracing(page, { categories: ["devtools.timeline"] });
  await setLink(panel, { Stall: "300/0.4" });
  await page.evaluate(async () => {
    const player = mispredict.track("player", { state: () => ({ x: 0 }) });
    const slowly = () => {
      for (const until = performance.now() + 2; performance.now() < until;);
    };
    for (let tick = 1; tick <= 41; tick++) player.step(tick, {}, () => {});
    await new Promise((resolve) =>
      requestAnimationFrame(() => {
        player.server(1, { x: 0 });
        for (let tick = 2; tick <= 41; tick++) player.step(tick, {}, slowly);
        player.step(42, {}, resolve);
      }),
    );
    for (let waited = 0; waited < 100;) {
      const sentAt = performance.now();
      socket.send("ping");
      await new Promise((resolve) => (socket.onmessage = resolve));
      waited = performance.now() - sentAt;
    }
  });
  const { traceEvents } = JSON.parse(String(await context.browser().stopTracing()));

  const entries = traceEvents.map(({ args }) => args?.data).filter((data) => data?.trackGroup === "Prediction");
  const on = (track) => entries.filter((entry) => entry.track === track);
  expect([on("Steps").length, on("Replays").length]).toEqual([42, 40]);
  expect(on("Link")[0].message).toBe("Stall");
  const [rewind, ...others] = on("Rewinds");
  expect([rewind.message, others]).toEqual(["player: replay of 40", []]);
  // The trace holds the frames of DevTools and the panel too.
  const game = traceEvents.find(({ args }) => args?.data === rewind).pid;
  const frame = traceEvents.find(({ name, dur, pid }) => name === "FireAnimationFrame" && pid === game && dur > 70_000);
  // The page's clock is coarser than the trace's.
  expect(rewind.start).toBeGreaterThan(frame.ts - 1000);
  expect(rewind.end).toBeLessThan(frame.ts + frame.dur + 1000);
});
