import { wrapMethod } from "../patch.ts";
import { running } from "./step-watch.ts";

type Methods = Record<string, (...args: unknown[]) => unknown>;

const EFFECTS = [
  ["AudioScheduledSourceNode", "start", "audio"],
  ["AudioBufferSourceNode", "start", "audio"],
  ["HTMLMediaElement", "play", "audio"],
  ["WebSocket", "send", "message"],
  ["RTCDataChannel", "send", "message"],
  ["Navigator", "sendBeacon", "message"],
] as const;

/** Must come after the link's own wrappers, so that a send counts when the game makes it and not when it leaves. */
export function observeEffects(): void {
  const classes = globalThis as unknown as Record<string, { prototype: Methods } | undefined>;
  for (const [className, method, effect] of EFFECTS) {
    // Privacy settings remove some of these.
    const prototype = classes[className]?.prototype;
    if (!prototype || !Object.hasOwn(prototype, method)) continue;
    wrapMethod(prototype, method, (native, self, args) => {
      running.step?.effect(effect);
      return Reflect.apply(native, self, args);
    });
  }
}
