import type { LinkSettings } from "../../trace/link.ts";
import { now, toJson } from "../natives.ts";
import type { Recorder } from "../recorder.ts";
import { pageClock } from "./clock.ts";
import { Lane } from "./lane.ts";
import { type Direction, LinkModel, type StallWindow } from "./model.ts";

export type Lanes = Record<Direction, Lane>;

const { random } = Math;

/** The simulated network of one frame, shared by every transport. */
export class Link {
  private readonly model = new LinkModel();
  private readonly clock = pageClock();
  private readonly connections = new Set<Lanes>();
  private settingsJson = "{}";
  private lastStall: number | undefined;
  private traffic = noTraffic();

  constructor(private readonly recorder: Recorder) {}

  get openConnections(): number {
    return this.connections.size;
  }

  configure(settings: LinkSettings): void {
    const json = toJson(settings);
    if (json === this.settingsJson) return;
    const t = now();
    this.model.configure(settings, t);
    this.settingsJson = json;
    this.recorder.record({ type: "link", t, settings });
    for (const { up, down } of this.connections) {
      up.reschedule();
      down.reschedule();
    }
  }

  open(): Lanes {
    const lane = (): Lane => new Lane(this.model, this.clock, random, (stall) => this.noteStall(stall));
    const lanes = { up: lane(), down: lane() };
    this.connections.add(lanes);
    return lanes;
  }

  close(lanes: Lanes): void {
    this.connections.delete(lanes);
  }

  /** The page is going away, and what it sent must still leave. */
  flushUplink(): void {
    for (const { up } of this.connections) up.flush();
  }

  count(direction: Direction, bytes: number): void {
    const { traffic } = this;
    if (traffic.messagesUp + traffic.messagesDown === 0) this.recorder.beforeSeal(() => this.recordTraffic());
    if (direction === "up") {
      traffic.messagesUp++;
      traffic.bytesUp += bytes;
    } else {
      traffic.messagesDown++;
      traffic.bytesDown += bytes;
    }
  }

  private recordTraffic(): void {
    this.recorder.record({ type: "traffic", t: now(), ...this.traffic });
    this.traffic = noTraffic();
  }

  private noteStall({ from, until }: StallWindow): void {
    if (this.lastStall === from) return;
    this.lastStall = from;
    this.recorder.record({ type: "stall", t: from, ms: until - from });
  }
}

function noTraffic(): { bytesUp: number; bytesDown: number; messagesUp: number; messagesDown: number } {
  return { bytesUp: 0, bytesDown: 0, messagesUp: 0, messagesDown: 0 };
}
