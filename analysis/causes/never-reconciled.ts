import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Reconciliation } from "../diagnosis/handovers.ts";
import { figure, showBoth } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Result } from "../history.ts";
import { numberAt, same } from "../rows.ts";

const MIN_RESULTS = 8;
const MIN_MS = 500;
/** An error below this share of a field's usual change is one that a client may choose to live with. */
const NEGLIGIBLE = 0.05;

class NeverReconciled implements Detector {
  private readonly seen = new Sightings();
  private run: Result[] = [];
  private runProven = false;
  /** By field. A client that takes large corrections and leaves small ones has a threshold, not a bug. */
  private readonly smallestTaken = new Map<number, number>();
  private example = "";

  constructor(private readonly entity: Entity) {}

  onReconciliation(reconciliation: Reconciliation): void {
    const { result } = reconciliation;
    if (!result || !this.entity.rewinds) return;
    const ignored = result.wrong.filter((field) => this.ignores(field, reconciliation, result));
    if (ignored.length < result.wrong.length) {
      for (const field of result.wrong)
        this.smallestTaken.set(field, Math.min(errorOf(result, field), this.smallestTaken.get(field) ?? Infinity));
    }
    if (ignored.length === 0 || ignored.length < result.wrong.length) return this.onBreak();
    this.run.push(result);
    const first = this.run[0] as Result;
    const field = this.runProven ? ignored[0] : this.outlived(first, result);
    if (field === undefined) return void (this.run.length > 200 && this.run.shift());
    const [predicted, server] = showBoth(result.predicted[field], result.state[field]);
    this.example ||=
      `${this.entity.table.nameOf(field)} was wrong at tick ${first.tick}, and ${this.run.length} results and ${figure((result.t - first.t) / 1000, 2)} s later ` +
      `it still was: predicted ${predicted}, server ${server}.`;
    this.runProven = true;
    for (const each of this.run.splice(0)) this.seen.add(each, each.wrong);
  }

  onBreak(): void {
    if (this.run.length > 0) this.run = [];
    this.runProven = false;
  }

  explains(experiment: Experiment): boolean {
    return this.seen.count > 0 && !experiment.clean && experiment.t < this.seen.to + 3000;
  }

  finding(_claimed: Sightings, earlier: readonly string[]): Draft | undefined {
    // A client that takes the state and skips the replay is also wrong in every result.
    if (earlier.includes("replay-gap")) return undefined;
    return {
      title: "The client does not take the server's state",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${this.example} The client carried on from its own prediction after ${this.seen.count} corrections.`,
      fix: "On each correction, copy the server's state into the predicted one and replay the pending inputs. If small errors are left on purpose, declare that tolerance.",
    };
  }

  private ignores(field: number, { last, next, own }: Reconciliation, result: Result): boolean {
    if (next.before)
      return (
        same(next.before[field], next.replay ? own?.[field] : last.state[field]) &&
        !same(next.before[field], result.state[field])
      );
    const moved = Math.abs(numberAt(next.state, field) - numberAt(last.state, field));
    return !next.replay && result.pending > 0 && !(moved > 3 * this.entity.rounding.typicalChange(field));
  }

  /** A field whose error is still there when the results that should have ended it have come. */
  private outlived(first: Result, latest: Result): number | undefined {
    if (this.run.length < MIN_RESULTS || latest.t - first.t < MIN_MS + (this.entity.surroundings.roundTrip ?? 0))
      return undefined;
    return latest.wrong.find((field) => {
      const error = errorOf(latest, field);
      const tolerated =
        error < (this.smallestTaken.get(field) ?? NEGLIGIBLE * this.entity.rounding.typicalChange(field));
      return !tolerated && !this.entity.isServerOwned(field) && !(error < errorOf(first, field) / 2);
    });
  }
}

function errorOf({ predicted, state }: Result, field: number): number {
  return Math.abs(numberAt(state, field) - numberAt(predicted, field));
}

export const neverReconciled: Cause = {
  id: "never-reconciled",
  severity: "fault",
  watch: (entity) => new NeverReconciled(entity),
};
