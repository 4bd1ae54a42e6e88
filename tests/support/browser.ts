import { fileURLToPath } from "node:url";
import { openPanel } from "../../cli/browser/devtools.ts";
import { launchBrowser, type LaunchedBrowser, type LaunchOptions } from "../../cli/browser/launch.ts";
import { test as base } from "./servers.ts";

export { expect } from "@playwright/test";

export const EXTENSION = fileURLToPath(new URL("../../dist/extension", import.meta.url));

interface BrowserFixtures {
  /** Set with `test.use({ launch: { dock: "bottom" } })`. `extension: undefined` gives a browser without it. */
  launch: LaunchOptions;
  launched: LaunchedBrowser;
  extensionId: string;
  openPanel: typeof openPanel;
}

/** Each test gets a browser of its own with the built extension, so no setting outlives a test. */
export const test = base.extend<BrowserFixtures>({
  launch: [{}, { option: true }],

  launched: async ({ launch, headless }, use) => {
    const launched = await launchBrowser({ extension: EXTENSION, headless, ...launch });
    await use(launched);
    await launched.close();
  },

  context: ({ launched }, use) => use(launched.context),

  page: async ({ context }, use) => use(context.pages()[0] ?? (await context.newPage())),

  extensionId: async ({ launched: { extensionId } }, use) => {
    if (!extensionId) throw new Error("This test's browser has no extension.");
    await use(extensionId);
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  openPanel: ({}, use) => use(openPanel),
});
