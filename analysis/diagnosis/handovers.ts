import type { Entity } from "../entity.ts";
import type { Ack, Result, Step } from "../history.ts";
import { changedFields, type Row, same, sameInput } from "../rows.ts";

/** What the client did about one server state, up to its next live step. */
export interface Reconciliation {
  ack: Ack;
  result: Result | undefined;
  /** The client's own state at the acknowledged tick. */
  own: Row | undefined;
  /** The last step before the server state came. */
  last: Step;
  /** The first step after it, and the earlier run of that step's tick. */
  next: Step;
  nextEarlier: Step | undefined;
  /** Ticks stepped and not acknowledged, and how many of those were replayed. */
  pending: number;
  replayed: number;
  /** Replays that were given another input than the one sent. */
  wrongInputs: number;
}

/** A step started from something other than where the last one ended, with no rewind between. */
export interface Write {
  step: Step;
  previous: Step;
  fields: number[];
}

interface Listener {
  onReconciliation(reconciliation: Reconciliation): void;
  onWrite(write: Write): void;
}

/** Watches what happens to the state between one step and the next. */
export class Handovers {
  private heardServer = false;
  private awaited: Pick<Reconciliation, "ack" | "result" | "own" | "pending"> | undefined;
  private open: Reconciliation | undefined;

  constructor(
    private readonly entity: Entity,
    private readonly listener: Listener,
  ) {}

  onServer(): void {
    this.close();
    // Of two states with no step between, the game may have taken either.
    if (this.heardServer) this.awaited = undefined;
    this.heardServer = true;
  }

  onAck(ack: Ack, result: Result | undefined): void {
    const { history } = this.entity;
    const at = history.position(ack.tick + 1);
    let pending = 0;
    for (let index = at; index < history.records.length; index++) if (history.records[index]?.latest) pending++;
    this.awaited = { ack, result, own: history.get(ack.tick)?.latest?.state, pending };
  }

  onStep(step: Step, previous: Step | undefined, earlier: Step | undefined): void {
    const { awaited, heardServer } = this;
    this.awaited = undefined;
    this.heardServer = false;
    if (awaited && previous) {
      const { ack, result, own, pending } = awaited;
      this.open = {
        ack,
        result,
        own,
        pending,
        last: previous,
        next: step,
        nextEarlier: earlier,
        replayed: 0,
        wrongInputs: 0,
      };
    }
    if (previous && (!heardServer || (awaited && !step.replay))) this.lookForWrite(step, previous, awaited?.result);
    if (!step.replay) return this.close();
    if (!this.open || !earlier || step.tick <= this.open.ack.tick) return;
    this.open.replayed++;
    if (!sameInput(step.input, this.entity.history.get(step.tick)?.input)) this.open.wrongInputs++;
  }

  onBreak(): void {
    this.awaited = this.open = undefined;
  }

  private lookForWrite(step: Step, previous: Step, result: Result | undefined): void {
    const { before } = step;
    if (!before || before === previous.state || step.tick <= previous.tick) return;
    const changed = changedFields(previous.state, before);
    if (changed.length === 0 || this.entity.history.between(previous.tick, step.tick - 1).some(({ latest }) => latest))
      return;
    const { served } = this.entity;
    // Taking the server's value, or moving towards it after a correction, is what a client is there to do.
    const fields = changed.filter(
      (field) =>
        !result?.wrong.includes(field) &&
        !same(before[field], served[field]) &&
        (served[field] === undefined || this.entity.comparer.differs(field, before, served)),
    );
    if (fields.length > 0) this.listener.onWrite({ step, previous, fields });
  }

  private close(): void {
    if (this.open && this.entity.isPredicted) this.listener.onReconciliation(this.open);
    this.open = undefined;
  }
}
