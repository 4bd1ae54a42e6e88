import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { describeTrigger, rankTriggers, triggersOf } from "../diagnosis/triggers.ts";
import type { Entity } from "../entity.ts";

const MIN_CORRECTIONS = 20;
const MIN_MS = 3000;

class Unexplained implements Detector {
  private verdict: { evidence: string; when?: string; until: number } | undefined;

  constructor(private readonly entity: Entity) {}

  review({ all, open, trials, wrong }: Lab): boolean {
    const loose = open.filter(({ claimants }) => claimants.length === 0);
    const [first, last] = [loose[0], loose.at(-1)];
    if (!first || !last) return false;
    const long = loose.length >= MIN_CORRECTIONS && last.t - first.t >= MIN_MS;
    if (long && loose.length >= 0.4 * all.length && loose.length >= 2 * episodesOf(loose)) {
      this.verdict = {
        until: last.t,
        evidence: `${loose.length} of ${all.length} results in a row were corrected, and no known cause fits them.`,
      };
      return true;
    }
    const trigger = rankTriggers(
      this.entity,
      trials,
      wrong.filter(({ claimants }) => claimants.length === 0),
    ).find(({ hits, marked, otherHits, contrast }) => contrast >= 30 && hits >= 0.25 * marked && hits >= otherHits);
    if (!trigger) return false;
    this.verdict = {
      until: last.t,
      when: trigger.when,
      evidence: `Corrections came ${describeTrigger(trigger)}: too often for chance, too seldom for a rule.`,
    };
    return true;
  }

  explains(experiment: Experiment): boolean {
    if (!this.verdict) return false;
    const { when, until } = this.verdict;
    if (when !== undefined) return triggersOf(this.entity, experiment).includes(when);
    return experiment.t <= until || Boolean(experiment.before?.blamed.length);
  }

  retract(): void {
    this.verdict = undefined;
  }

  finding(): Draft | undefined {
    return (
      this.verdict && {
        title: "Corrections that no known cause fits",
        evidence: this.verdict.evidence,
        fix: "Try it alone in an empty level, on a perfect link, then with uplink jitter, then with Force rewinds, and see which changes it. Track every field that the step reads. If it stays, save a trace and report it.",
      }
    );
  }
}

export const unexplained: Cause = {
  id: "unexplained",
  severity: "warning",
  inferred: true,
  watch: (entity) => new Unexplained(entity),
};
