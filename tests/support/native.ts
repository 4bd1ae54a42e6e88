import type { BrowserContext, Page } from "@playwright/test";

import type { LinkSettings } from "../../trace/link.ts";
import { expect } from "./browser.ts";
import { type BridgeHost, hostBridge } from "./events.ts";

export const ROUGH_LINK: LinkSettings = { latency: 80, jitter: 60, loss: 10, seed: 7 };

export async function openWithLink(page: Page, url: string, link: LinkSettings): Promise<BridgeHost> {
  await page.goto(url);
  const host = await hostBridge(page);
  await host.lease({ link });
  return host;
}

/** Plays one script in a browser with no bridge, then with the link off and on, and expects the same log of each. */
export async function expectAsNative<Log>(
  { page, bareBrowser }: { page: Page; bareBrowser: BrowserContext },
  url: string,
  play: (page: Page) => Promise<Log>,
  { link = ROUGH_LINK }: { link?: LinkSettings } = {},
): Promise<Log> {
  const barePage = await bareBrowser.newPage();
  await barePage.goto(url);
  const native = await play(barePage);
  await barePage.close();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  for (const settings of [{}, link]) {
    await openWithLink(page, url, settings);
    expect(await play(page), `with the link at ${JSON.stringify(settings)}`).toEqual(native);
  }
  expect(errors).toEqual([]);
  return native;
}
