import type { Entity } from "../entity.ts";
import { showBoth } from "./phrases.ts";
import type { Rerun } from "./reruns.ts";
import { Sightings } from "./sightings.ts";

/** Counts the reruns of a step that ended differently, for the causes that make a step impure. */
export class Impurity {
  readonly seen = new Sightings();
  reruns = 0;
  example = "";
  private exact = 0;
  private proven = false;
  /** Reruns since the first that differed: a bug may be switched on at any time. */
  private rerunsSince = 0;

  constructor(private readonly entity: Entity) {}

  /** Rounding can tip a threshold now and then, so reruns from rounded starts must differ again and again. */
  get isProven(): boolean {
    const { count, episodes } = this.seen;
    this.proven ||=
      (this.exact >= 3 && episodes >= 2) ||
      this.exact >= 20 ||
      (episodes >= 5 && count >= this.rerunsSince / 100) ||
      (count >= 30 && count >= this.rerunsSince / 5);
    return this.proven;
  }

  add({ step, earlier, differing, approximate }: Rerun): void {
    this.reruns++;
    if (this.seen.count > 0) this.rerunsSince++;
    const field =
      differing.find((each) => !differing.some((other) => this.entity.integrations.flowsFrom(each, other))) ??
      differing[0];
    if (field === undefined) return;
    if (!approximate) this.exact++;
    this.seen.add(step, differing);
    const [first, second] = showBoth(earlier.state[field], step.state[field]);
    this.example ||= `Tick ${step.tick} ran twice from the same state with the same input, and ended with ${this.entity.table.nameOf(field)} at ${first}, then at ${second}.`;
  }
}
