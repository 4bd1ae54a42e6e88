import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { changedFields, numberAt } from "../rows.ts";
import { showBoth } from "./phrases.ts";
import type { Rerun } from "./reruns.ts";
import { Sightings } from "./sightings.ts";

/** A generous guess at how often a step meets a threshold: a wall, the ground, a cost. */
const THRESHOLDS_A_STEP = 0.02;

/** Counts the reruns of a step that ended differently, for the causes that make a step impure. */
export class Impurity {
  readonly seen = new Sightings();
  reruns = 0;
  example = "";
  private exact = 0;
  private proven = false;
  /** How many reruns rounding alone would be expected to have changed, by tipping some threshold. */
  private expectedTips = 0;
  /** Fields that were rounded, and stood at one value, in every rerun that differed: each may be a threshold. */
  private thresholds: Map<number, number> | undefined;

  constructor(private readonly entity: Entity) {}

  get isProven(): boolean {
    const { count, episodes } = this.seen;
    const fromExactStarts = (this.exact >= 3 && episodes >= 2) || this.exact >= 20;
    const beyondRounding = (episodes >= 5 || count >= 100) && count > 5 * this.expectedTips && !this.thresholds?.size;
    return (this.proven ||= fromExactStarts || beyondRounding);
  }

  /** Signs that rounding does not explain, though still too few for proof. */
  get isLikely(): boolean {
    const { count, episodes } = this.seen;
    return episodes >= 2 && count > 5 * this.expectedTips && !this.thresholds?.size && !this.isProven;
  }

  add({ step, earlier, differing, nudge }: Rerun): void {
    this.reruns++;
    // A bug may be switched on at any time, so what came before its first sign does not count against it.
    if (this.seen.count > 0) this.expectedTips += THRESHOLDS_A_STEP * nudge;
    const field =
      differing.find((each) => !differing.some((other) => this.entity.integrations.flowsFrom(each, other))) ??
      differing[0];
    if (field === undefined) return;
    if (nudge === 0) this.exact++;
    else this.narrowThresholds(step, earlier);
    this.seen.add(step, differing);
    const [first, second] = showBoth(earlier.state[field], step.state[field]);
    this.example ||= `Tick ${step.tick} ran twice from the same state with the same input, and ended with ${this.entity.table.nameOf(field)} at ${first}, then at ${second}.`;
  }

  private narrowThresholds({ before = [], state }: Step, earlier: Step): void {
    const rounded = changedFields(before, earlier.before ?? []).filter((field) => state[field] !== before[field]);
    const known = this.thresholds;
    const stillThere = (field: number): boolean =>
      !known ||
      Math.abs(numberAt(before, field) - (known.get(field) ?? NaN)) <=
        2 * this.entity.rounding.allowance(field, Infinity, 1);
    this.thresholds = new Map(rounded.filter(stillThere).map((field) => [field, numberAt(before, field)]));
  }
}
