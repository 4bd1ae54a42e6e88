import browser from "webextension-polyfill";
import { FROM_BRIDGE, TO_BRIDGE } from "../trace/protocol.ts";
import { Budget } from "./budget.ts";
import { FRAME_PORT, type FrameMessage, type Request } from "./ports.ts";

const budget = new Budget();
let port: browser.Runtime.Port | undefined;
let refused = 0;

/** The background hangs up unless a panel inspects this tab, and wakes the frame when one does. So there is no retry. */
function connect(): void {
  port?.disconnect();
  const opened = (port = browser.runtime.connect({ name: FRAME_PORT }));
  opened.onMessage.addListener((detail) => document.dispatchEvent(new CustomEvent(TO_BRIDGE, { detail })));
  opened.onDisconnect.addListener(() => {
    if (port === opened) port = undefined;
  });
}

function post(message: FrameMessage): void {
  try {
    port?.postMessage(message);
  } catch {
    // Reloading the extension orphans this script without telling it.
    port = undefined;
  }
}

function reportRefused(): void {
  post(refused);
  refused = 0;
}

document.addEventListener(FROM_BRIDGE, (event) => {
  const { detail } = event as CustomEvent<unknown>;
  if (!port) return;
  if (typeof detail === "string" && budget.allows(detail.length, performance.now())) post(detail);
  else if (++refused === 1) setTimeout(reportRefused, 250);
});

browser.runtime.onMessage.addListener((request: unknown) => {
  if ((request as Request).type === "wake" && !port) connect();
});

// The back/forward cache closes the port while the page lives on.
addEventListener("pageshow", ({ persisted }) => persisted && browser.runtime?.id && connect());

connect();
