import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { show } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Ack, Step } from "../history.ts";
import { numberAt, type Row } from "../rows.ts";

const isBroken = (value: Row[number]): boolean => typeof value === "number" && !Number.isFinite(value);

/** Games use Infinity for "never" and NaN for "unset", so a value that was there from the start, or that a step replaces, is no fault. */
class NonFinite implements Detector {
  private readonly entries = new Map<number, { seen: Sightings; evidence: string }>();
  private readonly placeholders = new Set<number>();
  private readonly lastServed: Row[number][] = [];
  private started = false;
  private anyBroken = false;

  constructor(private readonly entity: Entity) {}

  onStep(step: Step, previous: Step | undefined): void {
    const { state, tick } = step;
    const before = step.before ?? previous?.state;
    if (!this.started) before?.forEach((value, field) => isBroken(value) && this.placeholders.add(field));
    this.started = true;
    const wasBroken = this.anyBroken;
    this.anyBroken = state.some(isBroken);
    if (!this.anyBroken && !wasBroken) return;
    state.forEach((value, field) => {
      const earlier = before?.[field];
      if (!isBroken(value)) {
        if (step.before && isBroken(earlier) && !Number.isNaN(earlier) && !this.entries.has(field))
          this.placeholders.add(field);
        else if (step.before && isBroken(earlier) && this.isAgreed(field)) this.placeholders.add(field);
        return;
      }
      if (!before && !Number.isNaN(value)) return void this.placeholders.add(field);
      const name = this.entity.table.nameOf(field);
      const input = step.input?.fields.slice(0, 8).map((key, at) => `${key}=${show(step.input?.values[at])}`);
      const made = `The step of tick ${tick} turned ${name} from ${show(earlier)} into ${value}${input?.length ? `, given ${input.join(", ")}` : ""}.`;
      this.note(step, field, isBroken(earlier) ? `${name} became ${value} between steps, before tick ${tick}.` : made);
    });
  }

  onServer(ack: Ack): void {
    const { state, tick } = ack;
    for (let field = 0; field < state.length; field++) {
      const value = state[field];
      if (value === undefined) continue;
      if (value !== value && !this.placeholders.has(field) && this.started) {
        this.note(ack, field, `The server sent NaN in ${this.entity.table.nameOf(field)}, at tick ${tick}.`);
      }
      if (!this.isAgreed(field)) this.lastServed[field] = value;
    }
  }

  explains({ result, start }: Experiment): boolean {
    return this.culprits().some((field) =>
      [result.predicted, result.state, start].some((row) => isBroken(row?.[field])),
    );
  }

  finding(): Draft | undefined {
    const culprits = this.culprits();
    const firstAt = Math.min(...culprits.map((field) => this.entries.get(field)?.seen.from ?? Infinity));
    const together = culprits.filter((field) => this.entries.get(field)?.seen.from === firstAt);
    const { integrations } = this.entity;
    const source =
      together.find((field) => !together.some((other) => integrations.flowsFrom(field, other))) ?? together[0];
    const entry = source === undefined ? undefined : this.entries.get(source);
    return (
      entry && {
        ...entry,
        title: "NaN or Infinity entered the state",
        fields: [...new Set([source as number, ...culprits])],
        fix: "Guard the division, square root or missing value that makes it. Normalising a vector of length zero is the usual one.",
      }
    );
  }

  /** The server has held an infinity in this field too. */
  private isAgreed(field: number): boolean {
    return Math.abs(numberAt(this.lastServed, field)) === Infinity;
  }

  private culprits(): number[] {
    return this.entries.size === 0 ? [] : [...this.entries.keys()].filter((field) => !this.placeholders.has(field));
  }

  private note(moment: Step | Ack, field: number, evidence: string): void {
    if (!this.entries.has(field)) this.entries.set(field, { seen: new Sightings(), evidence });
    this.entries.get(field)?.seen.add(moment);
  }
}

export const nonFinite: Cause = { id: "non-finite", severity: "fault", watch: (entity) => new NonFinite(entity) };
