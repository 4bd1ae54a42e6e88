import type { Frame, Page } from "@playwright/test";
import { BUGS as DEMO_BUGS } from "../demo/game/bugs.ts";
import { TICK_RATE } from "../demo/game/rules.ts";
import { expect, panelTest } from "./support/browser.ts";
import { setLink, showChecks } from "./support/panel.ts";

/** Listed here because that game's own list is in a module that needs a browser. */
const HANDWRITTEN_BUGS = [
  "rule-mismatch",
  "variable-timestep",
  "replay-gap",
  "never-reconciled",
  "impossible-ack",
  "authority-write",
  "drawn-offset",
  "smoothed-teleport",
];

const causeOf = (bug: string): string => bug.replace(/-loss$/, "");
const FAULTS = new RegExp([...DEMO_BUGS.map(({ id }) => id), ...HANDWRITTEN_BUGS].map(causeOf).join("|"));
/** Counted in the game's steps, so that a slow machine gives the analysis no less to go on. */
const STEPS_TO_NAME = 15 * TICK_RATE;
const EVERY_POLL = { intervals: [250], timeout: 60_000 };

interface Bench {
  page: Page;
  panel: Frame;
}

const test = panelTest.extend<{ bench: Bench; play(url: string, link: object): Promise<void> }>({
  bench: ({ page, panel }, use) => use({ page, panel }),
  play: ({ page, panel }, use) =>
    use(async (url, link) => {
      await showChecks(panel);
      await setLink(panel, link);
      await page.goto(url);
    }),
});

/** The first id in the verdict is the top finding's; its evidence may go on to name a rival. */
async function look({ page, panel }: Bench) {
  const steps: number = await page.evaluate("window.demo?.counts.steps ?? 0");
  const verdict = (await panel.getByTestId("verdict").allTextContents()).join();
  return { steps, verdict, fault: FAULTS.exec(verdict)?.[0] };
}

async function watchUntil(bench: Bench, done: (seen: Awaited<ReturnType<typeof look>>) => Promise<boolean> | boolean) {
  let seen = await look(bench);
  await expect.poll(async () => done((seen = await look(bench))), EVERY_POLL).toBe(true);
  return seen;
}

async function expectNamed(bench: Bench, cause: string) {
  const lastStep = (await look(bench)).steps + STEPS_TO_NAME;
  const { fault, verdict } = await watchUntil(bench, ({ fault, steps }) => fault === cause || steps > lastStep);
  expect(fault, verdict).toBe(cause);
}

for (const { id } of DEMO_BUGS) {
  test(`the demo's ${id} is named`, async ({ bench, play, demo }) => {
    await play(demo.game(`autoplay&bug=${id}`), { Latency: 150, ...(id === "input-timeline" && { Jitter: 140 }) });
    await expectNamed(bench, causeOf(id));
  });
}

for (const id of HANDWRITTEN_BUGS) {
  test(`the hand-written game's ${id} is named`, async ({ bench, play, demo }) => {
    await play(demo.handwritten(`autoplay&bug=${id}`), { Latency: 150 });
    await expectNamed(bench, id);
  });
}

test("the healthy demo raises no fault through bumps, a respawn and stalls", async ({ bench, play, demo }) => {
  await play(demo.game("autoplay&bumps"), { Latency: 150, Stall: "500/4" });
  await bench.page.waitForFunction("window.demo");
  await bench.page.evaluate(() => {
    let wasHunting = false;
    window.hits = 0;
    window.demo.room.onStateChange(({ drones }) => {
      const hunting = [...drones.values()].some((drone) => drone.hunting);
      if (wasHunting && !hunting) window.hits++;
      wasHunting = hunting;
    });
  });
  // The third hit is a respawn, so by the fourth it has been judged.
  const { fault, verdict } = await watchUntil(
    bench,
    async ({ fault, steps }) => Boolean(fault) || (steps > STEPS_TO_NAME && (await bench.page.evaluate("hits > 3"))),
  );
  expect(fault, verdict).toBeUndefined();
  expect(verdict).toMatch(/[1-9]\d* of \d+ results/);
});

test("hidden state on a perfect link is named only once rewinds are forced", async ({ bench, play, demo }) => {
  await play(demo.game("autoplay&bug=hidden-state&rewinds=mismatch"), {});
  const { fault, verdict } = await watchUntil(bench, ({ fault, steps }) => Boolean(fault) || steps > 4 * TICK_RATE);
  expect(fault, verdict).toBeUndefined();
  await bench.panel.getByLabel("Force rewinds").check();
  await expectNamed(bench, "hidden-state");
});
