import { once } from "node:events";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { resolve } from "node:path";
import type { BrowserContext } from "playwright-core";
import { openPanel } from "../cli/browser/devtools.ts";
import { launchBrowser, type LaunchedBrowser } from "../cli/browser/launch.ts";
import type { RunningDemo, startDemo } from "../demo/server/index.ts";
import { buildAll, EXTENSION } from "./build.ts";

const USUAL_PORT = 2567;

function hasDisplay(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, SSH_CONNECTION } = process.env;
  if (process.platform === "darwin" || process.platform === "win32") return !SSH_CONNECTION;
  return Boolean(DISPLAY || WAYLAND_DISPLAY);
}

function isFree(port: number): Promise<boolean> {
  return new Promise((answer) => {
    const probe = createServer().once("error", () => answer(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => answer(true)));
  });
}

async function serveDemo(): Promise<RunningDemo> {
  // Vite's loader, which ran this file, has closed by now and taken `import()` with it.
  const built: { startDemo: typeof startDemo } = createRequire(import.meta.url)("../demo/dist/server/index.js");
  return built.startDemo({ port: (await isFree(USUAL_PORT)) ? USUAL_PORT : 0 });
}

function explainByHand(reason: string, url: string): void {
  console.log(`
${reason}
To open the demo yourself, in Chrome or Chromium:
  1. At chrome://extensions, turn on Developer mode, choose "Load unpacked" and pick ${resolve(EXTENSION)}
  2. Open ${url}
  3. Open DevTools (F12) and choose the Prediction tab.

Press Ctrl-C to stop.`);
}

/** On macOS the browser outlives its last window, so the tabs are watched as well. */
function closedByUser(context: BrowserContext): Promise<void> {
  return new Promise((closed) => {
    const check = (): void => {
      if (context.pages().every((page) => /^(devtools|chrome-extension):/.test(page.url()))) closed();
    };
    for (const page of context.pages()) page.on("close", check);
    context.on("page", (page) => page.on("close", check)).on("close", () => closed());
  });
}

async function showDemo({ context }: LaunchedBrowser, url: string): Promise<void> {
  const page = context.pages()[0] ?? (await context.newPage());
  await page.goto(url);
  await openPanel(page);
  console.log("Close the browser or press Ctrl-C to stop.");
}

export async function main(): Promise<void> {
  buildAll();
  const demo = await serveDemo();
  const url = `${demo.url}/?autoplay`;
  console.log(`The demo is at ${url}`);

  // The listeners stay on: npm passes a terminal's Ctrl-C along, and that second signal must not cut the clean-up short.
  const stop = new EventTarget();
  let stopping = false;
  const stopped = once(stop, "stop").then(() => (stopping = true));
  const requestStop = (): void => void stop.dispatchEvent(new Event("stop"));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, requestStop);

  let browser: LaunchedBrowser | undefined;
  try {
    if (hasDisplay()) {
      const args = ["--autoplay-policy=no-user-gesture-required"];
      browser = await launchBrowser({ extension: EXTENSION, headless: false, args });
      void closedByUser(browser.context).then(requestStop);
      await Promise.race([showDemo(browser, url), stopped]);
    } else {
      explainByHand("There is no display to open a browser on.", url);
    }
  } catch (error) {
    if (!stopping) explainByHand(`Could not open the panel. ${error instanceof Error ? error.message : error}\n`, url);
  }

  await stopped;
  await browser?.close();
  await demo.close();
  process.exit(0);
}
