import type { CallSite } from "../../trace/events.ts";
import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { Impurity } from "../diagnosis/impurity.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { counted, listed } from "../diagnosis/phrases.ts";
import type { Rerun } from "../diagnosis/reruns.ts";
import { Scatter } from "../diagnosis/scatter.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { changedFields } from "../rows.ts";
import { contrast, countWhere, increment } from "../stats.ts";

const MAX_NAMES = 8;
const FIX = "Draw from a generator seeded by the tick, which both ends share, and count time in ticks.";
const reads = ({ steps }: Experiment): boolean => steps.some((step) => step.reads);

class HiddenInput implements Detector {
  private readonly reading = new Sightings();
  private readonly names = new Set<string>();
  private readonly withReads: Impurity;
  private readonly withoutReads: Impurity;
  private readonly movedInReruns = new Map<number, number>();
  private readonly scatterWithReads = new Scatter();
  private readonly scatterWithoutReads = new Scatter();
  private site: CallSite | undefined;
  private followed: string | undefined;

  constructor(private readonly entity: Entity) {
    this.withReads = new Impurity(entity);
    this.withoutReads = new Impurity(entity);
  }

  onStep(step: Step): void {
    if (this.isSoft) (step.reads ? this.scatterWithReads : this.scatterWithoutReads).onStep(step);
    if (!step.reads) return;
    if (!step.replay) this.reading.add(step);
    for (const name of step.reads) {
      if (this.names.size < MAX_NAMES) this.names.add(name);
      if (step.sites && Object.hasOwn(step.sites, name)) this.site ??= step.sites[name];
    }
  }

  onExperiment({ result }: Experiment): void {
    if (!this.isSoft) return;
    this.scatterWithReads.onResult(result);
    this.scatterWithoutReads.onResult(result);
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
      const fields = this.scatteredFields();
      if (fields.length > 0) {
        const names = listed(fields.map((field) => this.entity.table.nameOf(field)));
        const evidence = `${read}. In those steps, under one input, the change in ${names} jumps up and down as noise does, and the server disagrees in nearly every result. Smoothing hides it.`;
        return { ...common, seen: this.reading, fields, evidence, fix: FIX };
      }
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
      fix: `${FIX} In Colyseus, a roll that the server need not match goes in ctx.memo.`,
    };
  }

  /** No correction is blamed under this policy, so the steps have to speak for themselves. */
  private get isSoft(): boolean {
    return this.entity.options.policy === "soft";
  }

  /** A field that scatters in steps with no read as well has another reason to. */
  private scatteredFields(): number[] {
    return this.scatterWithReads.seen.usualFields().filter((field) => !this.scatterWithoutReads.seen.fields.has(field));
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
