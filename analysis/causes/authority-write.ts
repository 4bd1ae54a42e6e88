import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Write } from "../diagnosis/handovers.ts";
import { counted, showBoth } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { changedFields, type Row } from "../rows.ts";

class AuthorityWrite implements Detector {
  private readonly seen = new Sightings();
  private example = "";
  private heardServer = false;

  constructor(private readonly entity: Entity) {}

  onServer(): void {
    this.heardServer = true;
  }

  onStep(step: Step, previous: Step | undefined): void {
    const unbroken = !this.heardServer && previous?.tick === step.tick - 1;
    this.heardServer = false;
    const before = step.before ?? (unbroken ? previous.state : undefined);
    if (!before || step.replay || !this.entity.options.serverOwned?.length) return;
    this.note(step, changedFields(before, step.state), before, step.state, "The step of");
  }

  onWrite({ step, previous, fields }: Write): void {
    if (this.entity.rewinds) this.note(step, fields, previous.state, step.before as Row, "Code that ran before");
  }

  explains({ t, result }: Experiment): boolean {
    return this.seen.near(t, 2000) && result.wrong.some((field) => this.seen.fields.has(field));
  }

  finding(): Draft {
    return {
      title: "The client decides what only the server may",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${this.example}, though it is declared serverOwned. The client did so ${counted(this.seen.count, "time")}.`,
      fix: "Make that change on the server alone, and show it when it arrives. If it is meant to be predicted, take it out of serverOwned.",
    };
  }

  private note(step: Step, changed: number[], from: Row, to: Row, who: string): void {
    const fields = this.entity.isPredicted ? changed.filter((field) => this.entity.isServerOwned(field)) : [];
    const [field] = fields;
    if (field === undefined) return;
    this.example ||= `${who} tick ${step.tick} changed ${this.entity.table.nameOf(field)} from ${showBoth(from[field], to[field]).join(" to ")}`;
    this.seen.add(step, fields);
  }
}

export const authorityWrite: Cause = {
  id: "authority-write",
  severity: "fault",
  watch: (entity) => new AuthorityWrite(entity),
};
