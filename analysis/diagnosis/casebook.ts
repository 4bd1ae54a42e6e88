import type { Entity } from "../entity.ts";
import type { Finding } from "../views.ts";
import type { Cause, Detector } from "./detector.ts";
import type { Experiment } from "./experiment.ts";
import { Lab } from "./lab.ts";
import { ReviewSchedule } from "./schedule.ts";
import { Sightings } from "./sightings.ts";

export interface Investigator {
  cause: Cause;
  detector: Detector;
  /** Its corrections that have left the window, so that counts stay exact. */
  retired: Sightings;
}

/** With no correction in sight, the window only has to know what normal play looks like. */
const QUIET_WINDOW = 150;
const MAX_WINDOW = 3000;
/** Values that the windows of all entities may hold between them. */
const WINDOW_BUDGET = 120_000;
/** A bug that began a moment ago would drown in the healthy play before it, so the latest corrections get their own look. */
const RECENT = [
  { corrections: 40, results: 600 },
  { corrections: 14, results: 300 },
];
const MIN_CORRECTIONS = 4;
/** Seen through a shorter stretch, one long shove would look like a law. */
const SHORTEST_LAB_MS = 3000;

/** Keeps an entity's recent experiments, and gives each correction to the first cause that explains it. */
export class Casebook {
  private window: Experiment[] = [];
  private corrections: Experiment[] = [];
  private readonly schedule = new ReviewSchedule();
  private readonly doubters: Investigator[];

  constructor(
    private readonly entity: Entity,
    private readonly investigators: readonly Investigator[],
  ) {
    this.doubters = investigators.filter(({ detector }) => detector.doubt);
  }

  add(experiment: Experiment): void {
    experiment.before = this.window.at(-1);
    this.window.push(experiment);

    if (experiment.result.wrong.length > 0) {
      this.corrections.push(experiment);
      for (const investigator of this.investigators) this.offer(investigator, experiment);
    }
    const { cause } = experiment.result;
    const isFault =
      cause !== undefined &&
      this.investigators.some((each) => each.cause.id === cause && each.cause.severity === "fault");
    this.schedule.note(experiment.t, experiment.result.wrong.length > 0, !isFault);
    const due =
      this.doubts().length === 0 && this.schedule.due(experiment.t, this.window.length, this.corrections.length);
    if (due) this.review(due === "full");
    this.trim();
  }

  settle(): void {
    if (this.corrections.length > 0 && this.schedule.settle()) this.review(true);
  }

  /** Something other than a correction has changed what a cause explains. */
  reconsider(): void {
    this.schedule.hurry();
  }

  /** The causes that may be about to be proven, and would then take corrections from the causes after them. */
  doubts(): Finding["rivals"] {
    const t = this.window.at(-1)?.t ?? 0;
    return this.doubters.flatMap(({ cause, detector }) => {
      const test = detector.doubt?.(t);
      return test ? [{ cause: cause.id, test }] : [];
    });
  }

  claimedBy({ detector, retired }: Investigator): Sightings {
    const claimed = retired.copy();
    for (const experiment of this.corrections)
      if (experiment.claimants.includes(detector)) claimed.add(experiment, experiment.result.wrong);
    return claimed;
  }

  private review(full: boolean): void {
    const held = this.investigators.map(
      ({ detector }) => this.corrections.filter(({ claimants }) => claimants.includes(detector)).length,
    );
    for (const experiment of this.corrections) {
      experiment.open = experiment.blamed;
      experiment.claimants = [];
      experiment.result.cause = undefined;
    }
    let labs: Lab[] | undefined;
    this.investigators.forEach((investigator, index) => {
      const { detector } = investigator;
      const confirmed = detector.review && (labs ??= this.labs(full)).some((lab) => detector.review?.(lab));
      if (!detector.explains) return;
      if (detector.retract && !confirmed && investigator.retired.count === 0) {
        const kept = this.corrections.filter((each) => each.open.length > 0 && this.share(detector, each).length > 0);
        if (kept.length < (held[index] as number) / 2) detector.retract();
      }
      for (const experiment of this.corrections) if (this.offer(investigator, experiment)) labs = undefined;
    });
  }

  private labs(full: boolean): Lab[] {
    const { window } = this;
    const open: number[] = [];
    window.forEach((each, index) => each.open.length > 0 && !each.disturbed && open.push(index));
    if (open.length < MIN_CORRECTIONS) return [];
    const end = (open.at(-1) as number) + 1;
    const latest = (window[end - 1] as Experiment).t;
    const longEnough = Math.max(
      0,
      window.findLastIndex(({ t }) => t < latest - SHORTEST_LAB_MS),
    );
    const first = Math.min(open[0] as number, longEnough);
    const starts = RECENT.map(({ corrections, results }) =>
      Math.min(longEnough, Math.max(open.at(-corrections) ?? first, end - results)),
    );
    return [...new Set(full ? [first, ...starts] : starts)].map(
      (start) => new Lab(this.entity, window.slice(start, end)),
    );
  }

  private share(detector: Detector, experiment: Experiment): readonly number[] {
    const answer = detector.explains?.(experiment);
    if (answer === true) return experiment.result.wrong;
    if (answer && answer.length > 0) return answer;
    // An error that the client had no chance to drop yet belongs with the correction that brought it.
    const inherited = experiment.before?.claimants.includes(detector) && !experiment.clean;
    return inherited ? experiment.result.wrong : [];
  }

  private offer({ cause, detector }: Investigator, experiment: Experiment): boolean {
    if (!detector.explains || (experiment.open.length === 0 && experiment.claimants.length > 0)) return false;
    // A correction that nobody is to blame for can only be a note.
    if (experiment.open.length === 0 && cause.id !== "outside-event") return false;
    const fields = this.share(detector, experiment);
    if (fields.length === 0 || (experiment.claimants.length > 0 && cause.severity !== "fault")) return false;
    const { integrations } = this.entity;
    experiment.open = experiment.open.filter(
      (field) => !fields.some((taken) => taken === field || integrations.flowsFrom(field, taken)),
    );
    experiment.claimants.push(detector);
    experiment.result.cause ??= cause.id;
    return true;
  }

  private trim(): void {
    const { surroundings, table } = this.entity;
    const share = WINDOW_BUDGET / surroundings.entities / (table.names.length + 8);
    const limit = this.corrections.length > 0 ? Math.max(QUIET_WINDOW, Math.min(MAX_WINDOW, share)) : QUIET_WINDOW;
    if (this.window.length < 1.1 * limit) return;
    const leaving = this.window.splice(0, this.window.length - Math.floor(limit));
    (this.window[0] as Experiment).before = undefined;
    const gone = leaving.filter(({ result }) => result.wrong.length > 0);
    this.corrections = this.corrections.slice(gone.length);
    for (const experiment of gone) {
      for (const { detector, retired } of this.investigators) {
        if (experiment.claimants.includes(detector)) retired.add(experiment, experiment.result.wrong);
      }
    }
  }
}
