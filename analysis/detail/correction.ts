import type { Value } from "../../trace/events.ts";
import { type Entity, ticksRun } from "../entity.ts";
import type { Result, TickRecord } from "../history.ts";
import { difference } from "../rows.ts";
import type { Correction, FieldDiff, TickView } from "../views.ts";

const TICKS_BEFORE = 8;
const TICKS_AFTER = 3;

/** A correction with what surrounded it, frozen before the replay overwrites that. */
export class StoredCorrection implements Correction {
  readonly t: number;
  readonly tick: number;
  readonly entity: string;
  readonly fields: readonly string[];
  readonly error: number | null;
  /** Roughly how many values it keeps alive. */
  readonly weight: number;
  private readonly around: Pick<TickRecord, "tick" | "input" | "first" | "latest">[];
  /** Rounding is learnt as the game runs, so what was allowed then is kept. */
  private readonly allowed: Map<number, Pick<FieldDiff, "tolerance" | "toleranceFrom">> = new Map();

  constructor(
    readonly id: number,
    private readonly owner: Entity,
    readonly result: Result,
  ) {
    const { t, tick, predicted, state, previous, steps } = result;
    this.t = t;
    this.tick = tick;
    this.entity = owner.id;
    this.fields = result.wrong.map((field) => owner.table.nameOf(field));
    this.error = result.error;
    const at = owner.history.position(tick);
    const from = Math.max(0, at - TICKS_BEFORE, previous ? Math.min(at - 2, owner.history.position(previous.tick)) : 0);
    this.around = owner.history.records.slice(from, at + TICKS_AFTER + 1).map((record) => ({ ...record }));
    this.weight = 100 + 2 * (this.around.length + steps.length) * (state.length + 10);
    for (let field = 0; field < state.length; field++) {
      if (predicted[field] === undefined || state[field] === undefined || predicted[field] === state[field]) continue;
      this.allowed.set(field, owner.comparer.judge(field, predicted, state, ticksRun(steps.at(-1), steps)));
    }
  }

  get snapped(): boolean {
    return this.result.snapped;
  }

  get cause(): string | undefined {
    return this.result.cause;
  }

  get expected(): string | undefined {
    return this.result.expected;
  }

  get replayed(): number {
    return this.result.replayed;
  }

  diff(): FieldDiff[] {
    const { predicted: mine, state, wrong } = this.result;
    return this.owner.table.names.flatMap((name, field) => {
      if (mine[field] === undefined || state[field] === undefined) return [];
      const [predicted, server] = [mine[field] as Value, state[field] as Value];
      const { tolerance, toleranceFrom } = this.allowed.get(field) ?? this.owner.comparer.judge(field, mine, state, 1);
      const corrected = wrong.includes(field);
      return {
        field: name,
        predicted,
        server,
        difference: difference(predicted, server),
        tolerance,
        toleranceFrom,
        corrected,
      };
    });
  }

  ticks(): TickView[] {
    const { table } = this.owner;
    return this.around.map(({ tick, input, first, latest }) => {
      const ack = [this.result, this.result.previous].find((candidate) => candidate?.tick === tick);
      return {
        tick,
        input,
        first: first && table.toSnapshot(first.state),
        replay: latest && latest !== first ? table.toSnapshot(latest.state) : undefined,
        server: ack && table.toSnapshot(ack.state),
      };
    });
  }
}
