import type { Frame, Page } from "@playwright/test";

/** Opens a socket in the page, as `window[name]`. */
export function openSocket(page: Page | Frame, url: string, name = "socket", protocol?: string) {
  return page.evaluate(
    ([url, name, protocol]) =>
      new Promise((resolve) => ((window[name] = new WebSocket(url, protocol ?? [])).onopen = () => resolve(undefined))),
    [url, name, protocol],
  );
}

/** The quickest of three round trips, in ms. A busy machine can only make a trip slower. */
export function quickestEcho(page: Page | Frame, name = "socket") {
  return page.evaluate(async (name) => {
    let quickest = Infinity;
    for (let trip = 0; trip < 3; trip++) {
      const sentAt = performance.now();
      window[name].send("ping");
      await new Promise((resolve) => window[name].addEventListener("message", resolve, { once: true }));
      quickest = Math.min(quickest, performance.now() - sentAt);
    }
    return quickest;
  }, name);
}
