import type { CallSite } from "../../trace/events.ts";
import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { Impurity } from "../diagnosis/impurity.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { counted, listed } from "../diagnosis/phrases.ts";
import type { Rerun } from "../diagnosis/reruns.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { changedFields } from "../rows.ts";
import { contrast, countWhere, increment } from "../stats.ts";

const MAX_NAMES = 8;
const reads = ({ steps }: Experiment): boolean => steps.some((step) => step.reads);

class HiddenInput implements Detector {
  private readonly reading = new Sightings();
  private readonly names = new Set<string>();
  private readonly withReads: Impurity;
  private readonly withoutReads: Impurity;
  private readonly movedInReruns = new Map<number, number>();
  private site: CallSite | undefined;
  private followed: string | undefined;

  constructor(entity: Entity) {
    this.withReads = new Impurity(entity);
    this.withoutReads = new Impurity(entity);
  }

  onStep(step: Step): void {
    if (!step.reads) return;
    if (!step.replay) this.reading.add(step);
    for (const name of step.reads) {
      if (this.names.size < MAX_NAMES) this.names.add(name);
      if (step.sites && Object.hasOwn(step.sites, name)) this.site ??= step.sites[name];
    }
  }

  onRerun(rerun: Rerun): void {
    const { step, earlier } = rerun;
    if (step.dt !== earlier.dt) return;
    (step.reads || earlier.reads ? this.withReads : this.withoutReads).add(rerun);
    if (step.reads && step.before)
      for (const field of changedFields(step.before, step.state)) increment(this.movedInReruns, field);
  }

  review(lab: Lab): boolean {
    if (this.reading.count === 0) return false;
    const { trials, wrong } = lab;
    // A step that reads and always ends the same way only decorates, even if another bug strikes at the same moments.
    if (this.withReads.seen.count === 0 && (this.movedInReruns.get(lab.suspects()[0] ?? -1) ?? 0) >= 5) return false;
    const hits = wrong.filter(reads);
    const marked = countWhere(trials, reads);
    const [otherHits, others] = [wrong.length - hits.length, trials.length - marked];
    const telling =
      contrast(hits.length, marked, otherHits, others) > 25 && episodesOf(hits) >= 4 && hits.length >= 0.4 * marked;
    const constant = others === 0 && hits.length >= Math.max(30, 0.5 * marked);
    if (!telling && !constant) return false;
    this.followed = `${hits.length} of the ${marked} results whose steps did were corrected, against ${otherHits} of the other ${others}.`;
    return true;
  }

  explains(experiment: Experiment): boolean {
    return (this.followed !== undefined || this.changesReruns) && reads(experiment);
  }

  retract(): void {
    this.followed = undefined;
  }

  finding(claimed: Sightings): Draft {
    const read = `The step reads ${listed([...this.names])}`;
    const common = { title: "The step reads randomness or the clock", site: this.site };
    if (this.followed === undefined && !this.changesReruns) {
      return {
        ...common,
        severity: "note",
        seen: this.reading,
        evidence: `${read}, in ${counted(this.reading.count, "step")}. No correction follows from it, so it seems only to decorate.`,
        fix: "Nothing, if it never reaches the predicted state. Moving it out of the step keeps it that way.",
      };
    }
    const { seen, example } = this.withReads;
    return {
      ...common,
      seen: claimed.count >= seen.episodes ? claimed : seen,
      fields: seen.usualFields(),
      evidence: [`${read}.`, this.followed, this.changesReruns && example].filter(Boolean).join(" "),
      fix: "Draw from a generator seeded by the tick, which both ends share, and count time in ticks. In Colyseus, a roll that the server need not match goes in ctx.memo.",
    };
  }

  private get changesReruns(): boolean {
    const { withReads, withoutReads } = this;
    return (
      withReads.isProven &&
      contrast(withReads.seen.count, withReads.reruns, withoutReads.seen.count, withoutReads.reruns) >=
        (withoutReads.isProven ? 50 : 0)
    );
  }
}

export const hiddenInput: Cause = { id: "hidden-input", severity: "fault", watch: (entity) => new HiddenInput(entity) };
