import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { listed } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";

const SECONDS_RUNNING = 5;
const MAX_HELD = 5000;

class CorrectionStorm implements Detector {
  private readonly seen = new Sightings();
  private second = { ends: -Infinity, results: 0, corrections: 0 };
  private run = { seconds: 0, results: 0, corrections: [] as Pick<Experiment, "t" | "tick" | "blamed">[] };
  private results = 0;
  private seconds = 0;

  constructor(private readonly entity: Entity) {}

  onExperiment({ t, tick, blamed }: Experiment): void {
    if (t >= this.second.ends) this.closeSecond(t);
    this.second.results++;
    if (blamed.length === 0) return;
    this.second.corrections++;
    if (this.run.corrections.length < MAX_HELD) this.run.corrections.push({ t, tick, blamed });
  }

  finding(): Draft {
    const fields = this.seen.usualFields();
    return {
      title: "Most results are corrected",
      seen: this.seen,
      fields,
      evidence: `${this.seen.count} of ${this.results} results were corrected over ${this.seconds} s, in ${listed(fields.map((field) => this.entity.table.nameOf(field)))}.`,
      fix: "Fix the fault behind it, if one is named. If the differences are too small to matter, declare a tolerance.",
    };
  }

  private closeSecond(t: number): void {
    const { ends, results, corrections } = this.second;
    const { run } = this;
    const stormy = corrections > 0 && corrections >= results / 2;
    if (stormy) {
      run.results += results;
      if (++run.seconds >= SECONDS_RUNNING) {
        for (const correction of run.corrections.splice(0)) this.seen.add(correction, correction.blamed);
        this.seconds += run.seconds === SECONDS_RUNNING ? SECONDS_RUNNING : 1;
        this.results += run.results;
        run.results = 0;
      }
    }
    const unbroken = t < ends + 1000;
    if (!stormy || !unbroken) this.run = { seconds: 0, results: 0, corrections: [] };
    this.second = { ends: (unbroken ? ends : t) + 1000, results: 0, corrections: 0 };
  }
}

export const correctionStorm: Cause = {
  id: "correction-storm",
  severity: "warning",
  watch: (entity) => new CorrectionStorm(entity),
};
