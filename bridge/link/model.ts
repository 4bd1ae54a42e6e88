import { isLinkOn, type LinkSettings } from "../../trace/link.ts";

export type Direction = "up" | "down";

export interface StallWindow {
  from: number;
  until: number;
}

/** Says when a message may pass. It holds no messages and reads no clock. */
export class LinkModel {
  on = false;
  private settings: LinkSettings = {};
  private stallsSince = 0;

  configure(settings: LinkSettings, t: number): void {
    const { stall } = this.settings;
    if (stall?.ms !== settings.stall?.ms || stall?.everySeconds !== settings.stall?.everySeconds) this.stallsSince = t;
    this.settings = settings;
    this.on = isLinkOn(settings);
  }

  /** One way, for a message whose luck is between -1 and 1. */
  delay(luck: number): number {
    const { latency = 0, jitter = 0 } = this.settings;
    return Math.max(0, (latency + luck * jitter) / 2);
  }

  /** Each stall closes its period, so that setting one does not freeze the game at once. */
  stallAt(t: number): StallWindow | undefined {
    const { stall } = this.settings;
    if (!stall?.ms) return undefined;
    const period = stall.everySeconds * 1000;
    const until = this.stallsSince + (Math.floor((t - this.stallsSince) / period) + 1) * period;
    return t >= until - stall.ms ? { from: until - stall.ms, until } : undefined;
  }
}
