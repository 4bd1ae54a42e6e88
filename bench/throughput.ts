import { median } from "../analysis/stats.ts";
import { EXTENSION_FOLDER } from "../cli/paths.ts";
import { openHiddenTab } from "../tests/support/hidden-tab.ts";
import { withEcho } from "./support/servers.ts";
import { printTable, target } from "./support/table.ts";

const MESSAGES = 4000;
const IN_FLIGHT = 200;
const ROUNDS = 25;

function echoesASecond({ binary, messages, inFlight }): Promise<number> {
  return new Promise((resolve) => {
    const socket = new WebSocket(`ws://${location.host}`);
    const payload = binary ? new Uint8Array(64) : "x".repeat(100);
    let [sent, received, began] = [0, 0, 0];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      began = performance.now();
      for (; sent < inFlight; sent++) socket.send(payload);
    };
    socket.onmessage = () => {
      if (sent++ < messages) socket.send(payload);
      if (++received < messages) return;
      resolve((1000 * received) / (performance.now() - began));
      socket.close();
    };
  });
}

/**
 * With the link off. The tabs are not Playwright's, which has the browser report every message and so hides any other
 * cost. They take turns, so that a change in the machine's load falls on both.
 */
export default function throughput(): Promise<void> {
  return withEcho(async (origin) => {
    const tabs = await Promise.all([openHiddenTab(origin), openHiddenTab(origin, { extension: EXTENSION_FOLDER })]);
    const rows: [string, number, number, number][] = [];
    try {
      for (const binary of [true, false]) {
        const rounds: number[][] = [];
        while (rounds.length < ROUNDS) {
          const round = [];
          for (const at of rounds.length % 2 ? [0, 1] : [1, 0]) {
            round[at] = await tabs[at].evaluate(echoesASecond, { binary, messages: MESSAGES, inFlight: IN_FLIGHT });
          }
          rounds.push(round);
        }
        const of = (read: (round: number[]) => number): number => median(rounds.map(read));
        rows.push([
          binary ? "64 bytes" : "100 characters",
          of(([alone]) => alone),
          of(([, through]) => through),
          of(([alone, through]) => through / alone),
        ]);
      }
    } finally {
      await Promise.all(tabs.map((tab) => tab.close()));
    }
    printTable([
      ["Echoes a second", "native", "with the bridge", "ratio"],
      ...rows.map(([name, native, bridged, ratio]) => [
        name,
        Math.round(native),
        Math.round(bridged),
        ratio.toFixed(3),
      ]),
    ]);
    target(
      "at least 95% of native",
      rows.every(([, , , ratio]) => ratio >= 0.95),
    );
  });
}
