import type { Snapshot } from "../../trace/events.ts";
import { type Entity, ticksRun } from "../entity.ts";
import type { Ack, Result, Step, TickRecord } from "../history.ts";
import { changedFields, numberAt, type Row } from "../rows.ts";
import type { Detector } from "./detector.ts";

/** How many ticks to each side an ack offset or a lost input is looked for. */
export const REACH = 3;

/** The span between two server states, read as an experiment: both ends start alike, get the same inputs, and should end alike. */
export class Experiment {
  readonly t: number;
  readonly tick: number;
  readonly steps: readonly Step[];
  /** The wrong fields that somebody must answer for. */
  blamed: readonly number[];
  /** Those that no cause has accounted for so far. */
  open: readonly number[];
  claimants: Detector[] = [];
  /** It came late, or just after something did. It proves nothing about the rules. */
  disturbed = false;
  /** How long its oldest input waited for the answer, in ms. */
  readonly waited: number;
  /** The server's state is what the client predicted for this many ticks later. Only looked for in a correction. */
  readonly neighbour: number | undefined;
  /** The experiment just before, while the lab keeps it. */
  before: Experiment | undefined;
  /** Kept by `triggersOf`. */
  triggers: string[] | undefined;
  private readonly records: readonly TickRecord[];
  private readonly firstRecord: number;
  private origin: { server: Row | undefined; unsettled: readonly number[] | undefined } | undefined;

  constructor(
    private readonly entity: Entity,
    readonly result: Result,
    private readonly lastResult: (Ack & { wrong: readonly number[] }) | undefined,
  ) {
    const { history } = entity;
    ({ t: this.t, tick: this.tick, steps: this.steps } = result);
    const end = history.position(result.tick);
    const first = result.previous ? history.position(result.previous.tick + 1) : end;
    const from = Math.max(0, first - REACH);
    this.records = history.records.slice(from, end + 1 + REACH);
    this.firstRecord = first - from;
    this.waited = result.t - (history.records[first]?.sentAt ?? result.t);
    const owned = result.wrong.length > 0 && entity.options.serverOwned?.length;
    this.open = this.blamed = owned ? result.wrong.filter((field) => !entity.isServerOwned(field)) : result.wrong;
    this.neighbour =
      this.blamed.length > 0 ? neighbourOf(entity, result, ticksRun(this.steps.at(-1), this.steps)) : undefined;
  }

  /** Whether the client ran every input of the span, unbroken, from the server's state. */
  get clean(): boolean {
    return this.unsettled?.length === 0;
  }

  /** The fields in which the client did not start from the server's state, or jumped on the way. Undefined if unknown. */
  get unsettled(): readonly number[] | undefined {
    return (this.origin ??= this.findOrigin()).unsettled;
  }

  /** Where the client's span began. */
  get start(): Row | undefined {
    return this.steps[0]?.before ?? this.result.previous?.state;
  }

  serverStart(field: number): number {
    const value = numberAt((this.origin ??= this.findOrigin()).server, field);
    return Number.isNaN(value) ? numberAt(this.start, field) : value;
  }

  server(field: number): number {
    return numberAt(this.result.state, field);
  }

  predicted(field: number): number {
    return numberAt(this.result.predicted, field);
  }

  serverChange(field: number): number {
    return this.server(field) - this.serverStart(field);
  }

  clientChange(field: number): number {
    return this.predicted(field) - numberAt(this.start, field);
  }

  /** What the span itself added to the difference between the two ends. */
  error(field: number): number {
    return this.serverChange(field) - this.clientChange(field);
  }

  /** The state that the span's step number `index` began from. */
  stateBefore(index: number): Row | undefined {
    return index === 0 ? this.start : this.steps[index - 1]?.state;
  }

  stepChange(index: number, field: number): number {
    return numberAt(this.steps[index]?.state, field) - numberAt(this.stateBefore(index), field);
  }

  clientMoves(field: number): boolean {
    return this.steps.some((step, index) => step.state[field] !== this.stateBefore(index)?.[field]);
  }

  /** The input of the span's step number `index`, which may lie up to `REACH` outside the span. */
  input(index: number): Snapshot | undefined {
    return this.records[this.firstRecord + index]?.input;
  }

  /** The open fields that are not computed from another wrong one. */
  roots(): number[] {
    const { integrations } = this.entity;
    const roots = this.open.filter(
      (field) => !this.blamed.some((other) => other !== field && integrations.flowsFrom(field, other)),
    );
    return roots.length > 0 || this.open !== this.blamed ? roots : [...this.open];
  }

  private findOrigin(): NonNullable<Experiment["origin"]> {
    const { steps, lastResult } = this;
    const { previous, tick } = this.result;
    const [first] = steps;
    const complete = this.records[this.firstRecord + steps.length - 1]?.tick === tick;
    if (!previous || !first || !complete) return { server: undefined, unsettled: undefined };
    // A client need not rewind to a repeat, so its span may have begun at the result before that.
    const origins = lastResult?.tick === previous.tick ? [previous.state, lastResult.state] : [previous.state];
    const { before } = first;
    if (!before) {
      const rewound = first.replay && first.t >= previous.t;
      const server = rewound ? previous.state : origins.at(-1);
      return { server, unsettled: rewound ? [] : lastResult?.wrong };
    }
    const { comparer } = this.entity;
    const jumps = steps.flatMap((step, index) =>
      index > 0 && step.before ? changedFields(this.stateBefore(index) as Row, step.before) : [],
    );
    const attempts = origins.map((server) => ({
      server,
      unsettled: [
        ...changedFields(before, server).filter((field) =>
          comparer.differs(field, before, server, ticksRun(first, [])),
        ),
        ...jumps,
      ].filter((field) => this.result.state[field] !== undefined && !this.entity.isServerOwned(field)),
    }));
    return attempts.find(({ unsettled }) => unsettled.length === 0) ?? (attempts.at(-1) as (typeof attempts)[number]);
  }
}

/** How many ticks away the prediction is that the whole of a server state equals, if any nearby does. */
export function neighbourOf(entity: Entity, { tick, state }: Ack, ticks: number): number | undefined {
  const { history, comparer } = entity;
  const at = history.position(tick);
  const matches = (row: Row | undefined): boolean =>
    row !== undefined &&
    state.every((_value, field) => !comparer.differs(field, row, state, ticks) || entity.isServerOwned(field));
  for (let distance = 1; distance <= 2 * REACH; distance++) {
    if (matches(history.records[at - distance + 1]?.latest?.before ?? history.records[at - distance]?.latest?.state))
      return -distance;
    if (matches(history.records[at + distance]?.latest?.state)) return distance;
  }
  return undefined;
}
