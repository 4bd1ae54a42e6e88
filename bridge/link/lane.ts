import type { LinkModel, StallWindow } from "./model.ts";

export interface LaneClock {
  now(): number;
  /** Runs `run` in a task of its own, no sooner than `ms` from now. Gives a function that cancels it. */
  after(ms: number, run: () => void): () => void;
}

/** If it gives a promise, everything behind it waits for that. */
export type Delivery = () => Promise<void> | void;

interface Held {
  sentAt: number;
  luck: number;
  deliver: Delivery;
}

/** One direction of one connection: a queue that keeps its order through every change of the settings. */
export class Lane {
  private readonly held: Held[] = [];
  private cancelWake: (() => void) | undefined;
  private delivering = false;

  constructor(
    private readonly model: LinkModel,
    private readonly clock: LaneClock,
    private readonly random: () => number,
    private readonly onStall: (stall: StallWindow) => void,
  ) {}

  /** Whether a message may skip the lane: the link is off, and nothing is ahead of it. */
  get clear(): boolean {
    return !this.model.on && this.held.length === 0 && !this.delivering;
  }

  hold(deliver: Delivery): void {
    this.held.push({ sentAt: this.clock.now(), luck: 2 * this.random() - 1, deliver });
    if (this.held.length === 1) this.reschedule();
  }

  /** Delays are worked out from the current settings, so a change applies to messages in flight too. */
  reschedule(): void {
    this.cancelWake?.();
    this.cancelWake = undefined;
    if (this.held.length > 0 && !this.delivering) this.cancelWake = this.clock.after(this.wait(), () => this.wake());
  }

  flush(): void {
    for (const { deliver } of this.held.splice(0)) void deliver();
  }

  private wait(): number {
    const { sentAt, luck } = this.held[0] as Held;
    const t = this.clock.now();
    const remaining = sentAt + this.model.delay(luck) - t;
    if (remaining > 0) return remaining;
    const stall = this.model.stallAt(t);
    if (stall) this.onStall(stall);
    return stall ? stall.until - t : 0;
  }

  /** One message a task, as natively: a game that awaits one message must be listening again before the next. */
  private wake(): void {
    if (this.held.length === 0 || this.wait() > 0) return this.reschedule();
    this.delivering = true;
    const done = (): void => {
      this.delivering = false;
      this.reschedule();
    };
    let pending: Promise<void> | void = undefined;
    try {
      pending = (this.held.shift() as Held).deliver();
    } finally {
      if (pending) pending.then(done, done);
      else done();
    }
  }
}
