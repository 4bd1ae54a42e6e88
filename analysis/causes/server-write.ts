import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab, outlastsShoves } from "../diagnosis/lab.ts";
import { isPosition } from "../diagnosis/positions.ts";
import { figure } from "../diagnosis/phrases.ts";
import type { Entity } from "../entity.ts";
import { countWhere, densest, median, quantile } from "../stats.ts";

interface Drift {
  /** The size of the server's usual change in one span. */
  size: number;
  evidence: string;
}

const MIN_SPANS = 8;
/** A change that comes less often than this is an event, however regular. */
const MAX_PERIOD_MS = 1200;
/** A shove by another player can last a while, but not this long. */
const MIN_UNBROKEN_MS = 2000;

class ServerWrite implements Detector {
  private readonly drifts = new Map<number, Drift>();

  constructor(private readonly entity: Entity) {}

  review(lab: Lab): boolean {
    const found = lab.suspects().filter((field) => {
      const drift = this.driftOf(field, lab) ?? this.currentIn(field, lab);
      if (drift) this.drifts.set(field, drift);
      return drift;
    });
    return found.length > 0;
  }

  explains(experiment: Experiment): number[] {
    return (
      [...this.drifts]
        .filter(([field, { size }]) => {
          const recurring = experiment.before?.blamed.includes(field);
          return experiment.open.includes(field) && (recurring || !(Math.abs(experiment.error(field)) > 4 * size));
        })
        // A body that is pushed about also meets walls at other times, which shows in its velocity.
        .flatMap(([field]) => [field, this.entity.integrations.of(field)?.source ?? field])
    );
  }

  retract(): void {
    this.drifts.clear();
  }

  finding(): Draft | undefined {
    const [first] = this.drifts;
    if (!first) return undefined;
    const name = this.entity.table.nameOf(first[0]);
    return {
      title: "Only the server changes a predicted field",
      fields: [...this.drifts.keys()],
      evidence: first[1].evidence,
      fix: `Move the code that changes ${name} into the step that both ends run. If the client is not meant to predict it, declare it serverOwned or leave it out of the predicted state.`,
    };
  }

  /** A body that is never at rest shows the same thing as a push of one size, whichever way it is going. */
  private currentIn(field: number, lab: Lab): Drift | undefined {
    const wrong = lab.wrongIn(field).filter((each) => each.roots().includes(field));
    const push = (each: Experiment): number => each.error(field) / each.steps.length;
    const alike = densest(wrong, push, (value) => 0.2 * Math.abs(value));
    const ways = [1, -1].map((way) => countWhere(alike, (each) => each.clientChange(field) * way > 0));
    const constant = alike.length >= 0.4 * lab.trials.length && outlastsShoves(alike) && Math.min(...ways) >= MIN_SPANS;
    if (!constant || !isPosition(this.entity, field, lab)) return undefined;
    return {
      size: median(alike.map((each) => Math.abs(each.error(field)))),
      evidence: `The server adds ${figure(median(alike.map(push)))} a tick to ${this.entity.table.nameOf(field)}, whatever the client's steps do, in ${alike.length} of ${lab.trials.length} results.`,
    };
  }

  private driftOf(field: number, lab: Lab): Drift | undefined {
    const still = lab.trials.filter((each) => !each.clientMoves(field) && each.result.state[field] !== undefined);
    const moved = still.filter((each) => each.roots().includes(field));
    if (moved.length < MIN_SPANS) return undefined;
    const [first, last] = [moved[0] as Experiment, moved.at(-1) as Experiment];
    const gaps = moved.slice(1).map((each, index) => each.t - (moved[index] as Experiment).t);
    const alike = (valueOf: (each: Experiment) => number): Experiment[] =>
      densest(moved, valueOf, (value) => 0.35 * Math.abs(value));
    const perTick = alike((each) => each.serverChange(field) / each.steps.length);
    const steady = Math.max(perTick.length, alike((each) => each.serverChange(field)).length) >= 0.7 * moved.length;
    const runs = episodesOf(moved);
    const unbroken = moved.length >= 2 * runs && last.t - first.t >= MIN_UNBROKEN_MS;
    const always =
      unbroken &&
      moved.length >= Math.max(2 * MIN_SPANS, 0.7 * still.length) &&
      outlastsShoves(lab.wrongIn(field)) &&
      lab.wrongIn(field).length >= 0.3 * lab.trials.length;
    const periodic =
      median(gaps) <= MAX_PERIOD_MS && quantile(gaps, 0.7) <= 1.3 * quantile(gaps, 0.2) && runs >= MIN_SPANS;
    // A store that only the server refills rests at its cap, so it need not move in most spans. A body does.
    const store =
      countWhere(moved, ({ open }) => open.length === 1) >= 0.5 * moved.length && !isPosition(this.entity, field, lab);
    if (!always && !(steady && store && ((unbroken && outlastsShoves(moved)) || periodic))) return undefined;
    const rate = median(
      (periodic ? moved : perTick).map((each) => each.serverChange(field) / (periodic ? 1 : each.steps.length)),
    );
    const pace = steady ? `, by ${figure(rate)} ${periodic ? `every ${figure(median(gaps), 2)} ms` : "a tick"}` : "";
    return {
      size: quantile(
        moved.map((each) => Math.abs(each.serverChange(field))),
        0.9,
      ),
      evidence: `The server changed ${this.entity.table.nameOf(field)} in ${moved.length} of the ${still.length} results in which the client's steps left it alone${pace}.`,
    };
  }
}

export const serverWrite: Cause = {
  id: "server-write",
  severity: "fault",
  inferred: true,
  watch: (entity) => new ServerWrite(entity),
};
