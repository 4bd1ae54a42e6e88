// Firefox has no public way to drive DevTools. Every internal that the tests lean on is in this file.
import { expect } from "@playwright/test";
import type { Browser } from "puppeteer-core";

export interface FirefoxPanel {
  /** The function runs in the panel, and its argument and result travel as JSON. */
  evaluate<Result, Arg>(run: (arg: Arg) => Result, arg?: Arg): Promise<Result>;
  /** All the text in the elements that match. */
  text(selector: string): Promise<string>;
  /** Waits for the element. */
  click(selector: string): Promise<void>;
  /** Types into a text box, and presses Enter. */
  enter(selector: string, text: string): Promise<void>;
}

/** Runs statements in the browser's own window, with its privileges. */
async function inBrowserWindow(browser: Browser, statements: string) {
  const { connection } = browser as unknown as { connection: { send(method: string, params: object) } };
  const tree = await connection.send("browsingContext.getTree", { "moz:scope": "chrome" });
  const { result } = await connection.send("script.evaluate", {
    expression: `(async () => { ${statements} })().then((value) => JSON.stringify({ value }))`,
    target: { context: tree.result.contexts[0].context },
    awaitPromise: true,
  });
  if (result.type === "exception") throw new Error(result.exceptionDetails.text);
  return JSON.parse(result.result.value).value;
}

const SHOW_PANEL = `
  const { require } = ChromeUtils.importESModule("resource://devtools/shared/loader/Loader.sys.mjs");
  const { gDevTools } = require("devtools/client/framework/devtools");
  const toolbox = (window.testToolbox ??= await gDevTools.showToolboxForTab(gBrowser.selectedTab, { toolId: "webconsole" }));
  const tool = toolbox.getAdditionalTools().find(({ label }) => label === "Prediction");
  if (!tool) return false;
  await toolbox.selectTool(tool.id);
  window.testPanel = toolbox.doc.getElementById("toolbox-panel-iframe-" + tool.id).contentDocument.querySelector("browser");
  return window.testPanel?.currentURI?.spec.endsWith("panel.html") ?? false;`;

/** The panel is in the extension's process, which the protocol does not list, so a frame script carries the call. */
function inPanel(browser: Browser, expression: string) {
  const frameScript = `
    try {
      const sandbox = Cu.Sandbox(content, { sandboxPrototype: content, wantXrays: false });
      sendAsyncMessage("test:reply", Cu.evalInSandbox(${JSON.stringify(`JSON.stringify({ value: ${expression} })`)}, sandbox));
    } catch (error) {
      sendAsyncMessage("test:reply", JSON.stringify({ error: String(error) }));
    }`;
  return inBrowserWindow(
    browser,
    `const { messageManager } = window.testPanel;
     const { value, error } = await new Promise((resolve) => {
       messageManager.addMessageListener("test:reply", function hear({ data }) {
         messageManager.removeMessageListener("test:reply", hear);
         resolve(JSON.parse(data));
       });
       messageManager.loadFrameScript(${JSON.stringify(`data:,${encodeURIComponent(frameScript)}`)}, false);
     });
     if (error) throw new Error(error);
     return value;`,
  );
}

/** Opens real DevTools on the selected tab, and shows the Prediction panel. */
export async function openFirefoxPanel(browser: Browser): Promise<FirefoxPanel> {
  await expect.poll(() => inBrowserWindow(browser, SHOW_PANEL), { intervals: [100] }).toBe(true);
  const evaluate = (run, arg) => inPanel(browser, `(${run})(${JSON.stringify(arg)})`);
  const waitFor = (selector) =>
    expect.poll(() => evaluate((css) => document.querySelector(css) !== null, selector), selector).toBe(true);
  return {
    evaluate,
    text: (selector) =>
      evaluate((css) => [...document.querySelectorAll(css)].map((each) => each.textContent).join("\n"), selector),
    async click(selector) {
      await waitFor(selector);
      await evaluate((css) => document.querySelector(css).click(), selector);
    },
    async enter(selector, text) {
      await waitFor(selector);
      await evaluate(
        ([css, value]) => {
          const box = document.querySelector(css);
          // React ignores a value that was assigned through the element's own property.
          Object.getOwnPropertyDescriptor(window.HTMLInputElement.prototype, "value").set.call(box, value);
          box.dispatchEvent(new window.Event("input", { bubbles: true }));
        },
        [selector, text],
      );
      await evaluate((css) => {
        document.querySelector(css).dispatchEvent(new window.KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
      }, selector);
    },
  };
}

/** Puts a new tab in front, and brings back the throttling of timers that automation turns off. */
export function hideTab(browser: Browser): Promise<void> {
  return inBrowserWindow(
    browser,
    `Services.prefs.setIntPref("dom.min_background_timeout_value", 1000);
     Services.prefs.setIntPref("dom.min_background_timeout_value_without_budget_throttling", 1000);
     gBrowser.selectedTab = gBrowser.addTrustedTab("about:blank");`,
  );
}
