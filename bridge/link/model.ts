import { type Direction, isLinkOn, type LinkSettings, oneWay } from "../../trace/link.ts";

export interface StallWindow {
  from: number;
  until: number;
}

/** Linux's least retransmission timeout. */
const LEAST_RESEND_MS = 200;

/** The bottleneck of one direction, which all of a frame's connections share. */
export interface Wire {
  freeAt: number;
  /** When a new bandwidth took this wire's place. What was still queued for it left then. */
  replacedAt: number;
}

/** Says when a message may pass. It holds no messages and reads no clock. */
export class LinkModel {
  on = false;
  /** Rises with each change of the seed, which restarts every sequence. */
  seeding = 0;
  spike: StallWindow | undefined;
  private settings: LinkSettings = {};
  private ways = { up: oneWay({}, "up"), down: oneWay({}, "down") };
  private readonly wires = { up: idleWire(), down: idleWire() };
  private stallsSince = 0;

  get seed(): number | undefined {
    return this.settings.seed;
  }

  get burst(): number {
    return this.settings.burst ?? 1;
  }

  get resendMs(): number {
    return Math.max(LEAST_RESEND_MS, this.ways.up.latency + this.ways.down.latency);
  }

  configure(settings: LinkSettings, t: number): void {
    const ways = { up: oneWay(settings, "up"), down: oneWay(settings, "down") };
    const { stall, seed } = this.settings;
    if (stall?.ms !== settings.stall?.ms || stall?.everySeconds !== settings.stall?.everySeconds) this.stallsSince = t;
    if (seed !== settings.seed) this.seeding++;
    for (const direction of ["up", "down"] as const) {
      if (ways[direction].bandwidth === this.ways[direction].bandwidth) continue;
      this.wires[direction].replacedAt = t;
      this.wires[direction] = idleWire();
    }
    this.settings = settings;
    this.ways = ways;
    this.on = isLinkOn(settings);
  }

  /** For a message whose luck is between -1 and 1. */
  delay(direction: Direction, luck: number): number {
    const { latency, jitter } = this.ways[direction];
    return Math.max(0, latency + luck * jitter);
  }

  lossRate(direction: Direction): number {
    return this.ways[direction].loss / 100;
  }

  /** Queues bytes for the wire, whose `freeAt` is then when the last of them leaves. */
  transmit(direction: Direction, bytes: number, t: number): Wire {
    const { bandwidth } = this.ways[direction];
    const wire = this.wires[direction];
    wire.freeAt = bandwidth > 0 ? Math.max(t, wire.freeAt) + (bytes * 8) / bandwidth : t;
    return wire;
  }

  /** Gives back the wire's time that was booked by messages which are no longer waiting for it. */
  refund(direction: Direction, bytes: number): void {
    const { bandwidth } = this.ways[direction];
    if (bandwidth > 0) this.wires[direction].freeAt -= (bytes * 8) / bandwidth;
  }

  /** Each stall closes its period, so that setting one does not freeze the game at once. */
  stallAt(t: number): StallWindow | undefined {
    if (this.spike && t < this.spike.until) return this.spike;
    const { stall } = this.settings;
    if (!stall?.ms) return undefined;
    const period = stall.everySeconds * 1000;
    const until = this.stallsSince + (Math.floor((t - this.stallsSince) / period) + 1) * period;
    return t >= until - stall.ms ? { from: until - stall.ms, until } : undefined;
  }
}

function idleWire(): Wire {
  return { freeAt: 0, replacedAt: Infinity };
}
