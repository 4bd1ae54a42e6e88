import { launchBrowser, type LaunchedBrowser } from "../../cli/browser/launch.ts";
import { EXTENSION } from "./browser.ts";
import { test as base } from "./servers.ts";

export { expect } from "@playwright/test";

/** One browser with the extension for all of a worker's tests. Each test gets a tab of its own. */
export const test = base.extend<object, { sharedBrowser: LaunchedBrowser }>({
  sharedBrowser: [
    async ({ headless }, use) => {
      const launched = await launchBrowser({ extension: EXTENSION, headless, backForwardCache: true });
      await use(launched);
      await launched.close();
    },
    { scope: "worker" },
  ],

  context: async ({ sharedBrowser: { context } }, use) => {
    await use(context);
    // The first tab keeps the browser open, and DevTools goes with its own tab.
    const [, ...tabs] = context.pages().filter((page) => /^(http|about)/.test(page.url()));
    await Promise.all(tabs.map((tab) => tab.close()));
  },

  page: async ({ context }, use) => use(await context.newPage()),
});
