import type { Page } from "playwright-core";
import { median } from "../analysis/stats.ts";
import { launchBrowser } from "../cli/browser/launch.ts";
import { attachSession } from "../cli/page/attach.ts";
import { withEcho } from "./support/servers.ts";
import { printTable, target } from "./support/table.ts";

const MESSAGES = 10_000;
const IN_FLIGHT = 200;
const ROUNDS = 15;
const PAYLOADS = { "64 bytes": "new Uint8Array(64)", "100 characters": '"x".repeat(100)' };

function messagesPerSecond(page: Page, payload: string): Promise<number> {
  return page.evaluate(`new Promise((resolve) => {
    const socket = new WebSocket("ws://" + location.host);
    const payload = ${payload};
    let [sent, received, began] = [0, 0, 0];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      began = performance.now();
      for (; sent < ${IN_FLIGHT}; sent++) socket.send(payload);
    };
    socket.onmessage = () => {
      if (sent++ < ${MESSAGES}) socket.send(payload);
      if (++received < ${MESSAGES}) return;
      resolve((1000 * received) / (performance.now() - began));
      socket.close();
    };
  })`);
}

/** With the link off. The two pages take turns, so that a change in the machine's load falls on both. */
export default async function throughput(): Promise<void> {
  const { context, close } = await launchBrowser();
  const rows: [string, number, number, number][] = [];
  try {
    await withEcho(async (origin) => {
      const [native, bridged] = [await context.newPage(), await context.newPage()];
      await attachSession(bridged);
      for (const page of [native, bridged]) await page.goto(origin);
      for (const [name, payload] of Object.entries(PAYLOADS)) {
        const rounds: number[][] = [];
        while (rounds.length < ROUNDS)
          rounds.push([await messagesPerSecond(native, payload), await messagesPerSecond(bridged, payload)]);
        const of = (read: (round: number[]) => number): number => median(rounds.map(read));
        rows.push([
          name,
          of(([alone]) => alone),
          of(([, through]) => through),
          of(([alone, through]) => through / alone),
        ]);
      }
    });
  } finally {
    await close();
  }
  printTable([
    ["Echoes a second", "native", "with the bridge", "ratio"],
    ...rows.map(([name, native, bridged, ratio]) => [name, Math.round(native), Math.round(bridged), ratio.toFixed(3)]),
  ]);
  target(
    "at least 95% of native",
    rows.every(([, , , ratio]) => ratio >= 0.95),
  );
}
