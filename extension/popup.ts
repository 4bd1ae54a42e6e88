import browser from "webextension-polyfill";
import { isAlwaysOn, isEnabled, isWebPage, patternOf } from "./sites.ts";

const OPEN_PANEL = "Open DevTools and choose the Prediction tab.";

function element(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

function say(state: string, hint: string): void {
  element("state").textContent = state;
  element("hint").textContent = hint;
}

async function offerSwitch(tabId: number, url: URL, changed: boolean): Promise<void> {
  const enabled = await isEnabled(url);
  const hint = enabled ? OPEN_PANEL : "Nothing runs on this site until you switch it on.";
  say(`${enabled ? "On" : "Off"} for ${url.hostname}`, changed ? "This takes effect when the page is reloaded." : hint);
  const toggle = element("toggle");
  toggle.hidden = false;
  toggle.textContent = enabled ? "Switch off" : "Switch on";
  toggle.onclick = async () => {
    const permission = { origins: [patternOf(url)] };
    const done = await (enabled ? browser.permissions.remove(permission) : browser.permissions.request(permission));
    await offerSwitch(tabId, url, changed !== done);
  };
  element("reload").hidden = !changed;
  element("reload").onclick = () => browser.tabs.reload(tabId).then(() => window.close());
}

const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
const url = URL.parse(tab?.url ?? "");
if (tab?.id === undefined || !url || !isWebPage(url)) say("Not available here", "Serve your game over HTTP or HTTPS.");
else if (isAlwaysOn(url)) say(`Always on for ${url.hostname}`, OPEN_PANEL);
else await offerSwitch(tab.id, url, false);
