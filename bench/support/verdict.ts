import { setTimeout } from "node:timers/promises";
import type { Frame } from "playwright-core";
import { counts } from "../../tests/support/panel.ts";

const PATIENCE_MS = 20_000;

/** Waits until the panel has counted this many results, or has stopped short, and gives what its verdict then says. */
export async function countsOnceAt(panel: Frame, results: number): Promise<{ results: number; corrections: number }> {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (;;) {
    const shown = await counts(panel);
    if (shown.results >= results || Date.now() > giveUpAt) return shown;
    await setTimeout(100);
  }
}
