import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Write } from "../diagnosis/handovers.ts";
import { counted, showBoth } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import type { Row } from "../rows.ts";

const MIN_WRITES = 3;
const MAX_UNDECIDED = 512;

/** A write counts once it is shown to matter. A mouse handler may well set an aim that the step sets again from its input. */
class OutsideWrite implements Detector {
  private readonly seen = new Sightings();
  private readonly undecided = new Map<number, Write>();
  private correctedAt = -Infinity;
  private example = "";

  constructor(private readonly entity: Entity) {}

  onWrite(write: Write): void {
    const fields = write.fields.filter((field) => !this.entity.isServerOwned(field));
    if (!this.entity.rewinds || fields.length === 0) return;
    if (this.undecided.size < MAX_UNDECIDED) this.undecided.set(write.step.tick, { ...write, fields });
  }

  onStep(step: Step, _previous: Step | undefined, earlier: Step | undefined): void {
    const write = earlier && this.undecided.size > 0 ? this.undecided.get(step.tick) : undefined;
    // After a correction, a replay differs whatever was written.
    if (write && write.step === earlier && this.correctedAt < earlier.t) this.decide(write, earlier.state, step.state);
  }

  onExperiment({ t, tick, result }: Experiment): void {
    for (const [at, write] of this.undecided) {
      if (at > tick) continue;
      this.undecided.delete(at);
      if (result.steps.includes(write.step)) this.decide(write, result.predicted, result.state);
    }
    if (result.wrong.length > 0) this.correctedAt = t;
  }

  onBreak(): void {
    this.undecided.clear();
  }

  explains(experiment: Experiment): boolean {
    return this.seen.count >= MIN_WRITES && Boolean(experiment.unsettled?.some((field) => this.seen.fields.has(field)));
  }

  finding(): Draft | undefined {
    if (this.seen.count < MIN_WRITES) return undefined;
    return {
      title: "Code outside the step changes predicted state",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${this.example}, with no rewind between. ${counted(this.seen.count, "such write")} were then lost to a replay or corrected by the server.`,
      fix: "Have the event handler or render loop set an input, and make the change inside the step, where the server and every replay make it too.",
    };
  }

  private decide({ step, previous, fields }: Write, withWrite: Row, without: Row): void {
    const { comparer, served, table } = this.entity;
    const lost = fields.filter(
      (field) => served[field] !== undefined && comparer.differs(field, withWrite, without, 4),
    );
    const [field] = lost;
    if (field === undefined) return;
    this.undecided.delete(step.tick);
    const [ended, began] = showBoth(previous.state[field], step.before?.[field]);
    this.example ||= `Tick ${previous.tick} left ${table.nameOf(field)} at ${ended} and tick ${step.tick} found it at ${began}`;
    this.seen.add(step, lost);
  }
}

export const outsideWrite: Cause = {
  id: "outside-write",
  severity: "fault",
  watch: (entity) => new OutsideWrite(entity),
};
