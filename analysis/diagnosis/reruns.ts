import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { numberAt, same, sameInput } from "../rows.ts";

/** One tick run twice, from the same start and with the same input. A pure step gives the same result. */
export interface Rerun {
  step: Step;
  earlier: Step;
  /** The fields whose results differ. */
  differing: readonly number[];
  /** How far rounding set the two starts apart, as a share of a field's usual change. 0 where they were identical. */
  nudge: number;
}

const NONE: readonly number[] = [];

export function rerunOf(entity: Entity, step: Step, earlier: Step): Rerun | undefined {
  const { before, state } = step;
  const start = earlier.before;
  if (!before || !start || !sameInput(step.input, earlier.input)) return undefined;
  const { rounding, served } = entity;
  const ticks = Math.max(1, earlier.sinceRewind);
  let nudge = 0;
  for (let field = 0; field < before.length; field++) {
    if (before[field] === start[field] || same(before[field], start[field])) continue;
    // A field that only the client has and that every step rolls afresh, such as a spark, is no part of the start.
    if (served[field] === undefined && step.reads) continue;
    if (beyond(rounding, field, numberAt(before, field) - numberAt(start, field), ticks, 1)) return undefined;
    const apart = Math.abs(numberAt(before, field) - numberAt(start, field));
    nudge = Math.max(nudge, Number.MIN_VALUE, Math.min(1, apart / rounding.typicalChange(field)));
  }
  let differing: number[] | undefined;
  for (let field = 0; field < state.length; field++) {
    if (
      state[field] === earlier.state[field] ||
      served[field] === undefined ||
      same(state[field], earlier.state[field])
    )
      continue;
    const error = numberAt(state, field) - numberAt(earlier.state, field);
    if (beyond(rounding, field, error, ticks, nudge > 0 ? 4 : 0.01)) (differing ??= []).push(field);
  }
  if (differing && nudge > 0 && nearThreshold(entity, step, earlier)) return undefined;
  return { step, earlier, differing: differing ?? NONE, nudge };
}

function beyond(rounding: Entity["rounding"], field: number, error: number, ticks: number, margin: number): boolean {
  return !(Math.abs(error) <= margin * rounding.allowance(field, error, ticks));
}

/** Rounding decides a comparison with zero either way: a timer that just ran out, a height just above the ground. */
function nearThreshold({ rounding }: Entity, step: Step, earlier: Step): boolean {
  return step.state.some((_value, field) => {
    const nudge = Math.abs(numberAt(step.before, field) - numberAt(earlier.before, field));
    if (!(nudge > 0)) return false;
    const margin = 2 * Math.max(nudge, rounding.allowance(field, nudge, 1));
    const starts = Math.abs(numberAt(step.before, field));
    const ends = [step, earlier].map(({ state }) => Math.abs(numberAt(state, field)));
    return starts <= margin || Math.min(...ends) <= margin;
  });
}
