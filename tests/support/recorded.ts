import { readFileSync } from "node:fs";
import { type BrowserContext, expect, type Page } from "@playwright/test";
import type { AnalysisViews } from "../../analysis/views.ts";
import { launchBareBrowser } from "../../cli/browser/launch.ts";
import { attachSession } from "../../cli/page/attach.ts";
import { test as base } from "./servers.ts";

export { expect };

export interface Recorded {
  page: Page;
  /** All that the page has recorded so far. */
  seen(): Promise<AnalysisViews>;
  runtimes(): string[];
}

interface Fixtures {
  /** Loads a page that runs the classic page API and then `script`, as `/game.js`. */
  record(script: string, options?: { bridge?: boolean }): Promise<Recorded>;
}

/** One browser for all of a worker's tests, with neither the extension nor a panel. */
export const test = base.extend<Fixtures, { sharedContext: BrowserContext }>({
  sharedContext: [
    async ({ headless }, use) => {
      const browser = await launchBareBrowser({ headless });
      await use(await browser.newContext());
      await browser.close();
    },
    { scope: "worker" },
  ],

  record: async ({ sharedContext: context, serve }, use) => {
    const errors: Error[] = [];
    await use(async (script, { bridge = true } = {}) => {
      const site = await serve({
        "/": '<link rel="icon" href="data:,"><script src="/api.js"></script><script src="/game.js"></script>',
        "/api.js": readFileSync(new URL("../../dist/page/mispredict.js", import.meta.url), "utf8"),
        "/game.js": script,
      });
      const page = await context.newPage();
      page.on("pageerror", (error) => error.name !== "GameError" && errors.push(error));
      const attached = bridge ? await attachSession(page) : undefined;
      await page.goto(site.url);
      return {
        page,
        seen: async () => (await attached.flush(), attached.session.analysis),
        runtimes: () => attached.session.pages().flatMap(({ runtimes }) => runtimes),
      };
    });
    await Promise.all(context.pages().map((page) => page.close()));
    expect(errors, "Nothing throws into the game").toEqual([]);
  },
});
