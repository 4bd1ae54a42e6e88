import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { ensureBrowser, isRoot } from "../../cli/browser/install.ts";

export interface HiddenTab {
  /** Like Playwright's: the function runs in the page, and its argument and result travel as JSON. */
  evaluate<Result, Arg>(run: (arg: Arg) => Result | Promise<Result>, arg?: Arg): Promise<Result>;
  /** Sends a protocol command to the tab. */
  send(method: string, params?: object): Promise<unknown>;
  close(): Promise<void>;
}

const FLAGS = [
  "--headless",
  "--remote-debugging-pipe",
  "--enable-unsafe-extension-debugging",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--password-store=basic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

function protocolOver(input: Writable, output: Readable) {
  const calls = new Map();
  const waiting = new Map();
  let lastId = 0;
  let partial = "";
  input.on("error", () => {});
  output.setEncoding("utf8").on("data", (text) => {
    const messages = (partial + text).split("\0");
    partial = messages.pop();
    for (const { id, result, error, method } of messages.map((message) => JSON.parse(message))) {
      if (method) waiting.get(method)?.();
      else if (error) calls.get(id)?.reject(new Error(error.message));
      else calls.get(id)?.resolve(result);
      calls.delete(id);
    }
  });
  output.on("close", () => calls.forEach(({ reject }) => reject(new Error("The browser has gone."))));
  return {
    event: (method) => new Promise((resolve) => waiting.set(method, resolve)),
    call: (method, params = {}, sessionId = undefined) =>
      new Promise((resolve, reject) => {
        calls.set(++lastId, { resolve, reject });
        input.write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
      }),
  };
}

/**
 * Opens `url` behind another tab, and waits until its timers are throttled. Playwright's flags and focus emulation
 * keep every tab awake, so this speaks the protocol itself.
 */
export async function openHiddenTab(url: string, { extension }: { extension?: string } = {}): Promise<HiddenTab> {
  const profile = mkdtempSync(join(tmpdir(), "mispredict-profile-"));
  const args = [...FLAGS, `--user-data-dir=${profile}`, ...(isRoot() ? ["--no-sandbox"] : []), "about:blank"];
  const browser = spawn(ensureBrowser(), args, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
  const exited = once(browser, "exit");
  const { call, event } = protocolOver(browser.stdio[3] as Writable, browser.stdio[4] as Readable);

  async function close(): Promise<void> {
    call("Browser.close").catch(() => {});
    await exited;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    if (extension) await call("Extensions.loadUnpacked", { path: extension });
    const { targetId } = await call("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await call("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => call(method, params, sessionId);
    const evaluate = async (run, arg = undefined) => {
      const expression = `(${run})(${JSON.stringify(arg)})`;
      const reply = await send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
      if (reply.exceptionDetails) throw new Error(reply.exceptionDetails.exception?.description);
      return reply.result.value;
    };
    await send("Page.enable");
    await Promise.all([event("Page.loadEventFired"), send("Page.navigate", { url })]);
    await call("Target.activateTarget", await call("Target.createTarget", { url: "about:blank" }));
    await evaluate(async () => {
      for (const giveUpAt = performance.now() + 30_000; performance.now() < giveUpAt;) {
        const askedAt = performance.now();
        await new Promise((resolve) => setTimeout(resolve, 20));
        if (document.hidden && performance.now() - askedAt > 900) return;
      }
      throw new Error(`The tab's timers were never throttled. It is ${document.visibilityState}.`);
    });
    return { evaluate, send, close };
  } catch (error) {
    await close();
    throw error;
  }
}
