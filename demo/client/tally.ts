import { SHIP_FIELDS, type Ship } from "../game/rules.ts";
import { copyShip } from "./prediction.ts";

export interface Counts {
  steps: number;
  replays: number;
  dashes: number;
  results: number;
  corrections: number;
  /** Corrections by field. */
  fields: Partial<Record<keyof Ship, number>>;
}

/** Far above float32 rounding and far below anything visible. */
const TOLERANCE = 0.002;

/** The game's own count of what happened, which tests hold against the panel's. Nothing in the game depends on it. */
export class Tally {
  readonly counts: Counts = { steps: 0, replays: 0, dashes: 0, results: 0, corrections: 0, fields: {} };
  private readonly predicted = new Map<number, Ship>();

  step(tick: number, ship: Ship, replay: boolean, dashed: boolean): void {
    this.predicted.set(tick, copyShip(ship));
    this.counts[replay ? "replays" : "steps"]++;
    if (dashed && !replay) this.counts.dashes++;
  }

  result(acked: number, truth: Ship): void {
    const predicted = this.predicted.get(acked);
    for (const tick of this.predicted.keys()) if (tick <= acked) this.predicted.delete(tick);
    if (!predicted) return;
    const wrong = SHIP_FIELDS.filter((field) => !(Math.abs(predicted[field] - truth[field]) <= TOLERANCE));
    this.counts.results++;
    if (wrong.length > 0) this.counts.corrections++;
    for (const field of wrong) this.counts.fields[field] = (this.counts.fields[field] ?? 0) + 1;
  }
}
