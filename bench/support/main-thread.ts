import type { Page } from "playwright-core";

/**
 * The processor time that the page's main thread spends during `work`, read from the thread's own clock on two marks
 * in a trace. The protocol's Performance domain would be simpler, but it makes every `console.timeStamp` slow.
 */
export async function threadMilliseconds(page: Page, work: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["blink.user_timing"] });
  await page.evaluate('void performance.mark("from")');
  await work();
  await page.evaluate('void performance.mark("to")');
  const { traceEvents } = JSON.parse(String(await browser.stopTracing()));
  const at = (mark: string): number => traceEvents.find(({ name }) => name === mark).tts;
  return (at("to") - at("from")) / 1000;
}
