import type { Frame } from "playwright-core";

/** Waits until the panel has counted this many results, and gives what its verdict then says. */
export async function countsOnceAt(panel: Frame, results: number): Promise<{ results: number; corrections: number }> {
  const read = `/(\\d+) of (\\d+) results/.exec(document.querySelector('[data-testid="verdict"]')?.textContent.replaceAll(",", ""))?.slice(1).map(Number)`;
  await panel.waitForFunction(`${read}?.[1] >= ${results}`, null, { polling: 100, timeout: 20_000 }).catch(() => {});
  const [corrections = 0, counted = 0] = (await panel.evaluate<number[] | undefined>(read)) ?? [];
  return { corrections, results: counted };
}
