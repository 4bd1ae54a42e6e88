import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { changedFields } from "../rows.ts";

class Rounding implements Detector {
  private readonly seen = new Sightings();
  private results = 0;
  private largest = { error: 0, field: 0 };

  constructor(private readonly entity: Entity) {}

  onExperiment(experiment: Experiment): void {
    const { result } = experiment;
    this.results++;
    if (!result.rounded) return;
    const fields = changedFields(result.predicted, result.state).filter((field) =>
      this.entity.comparer.goesByRounding(field),
    );
    this.seen.add(result, fields);
    for (const field of fields) {
      const error = Math.abs(experiment.server(field) - experiment.predicted(field));
      if (error > this.largest.error) this.largest = { error, field };
    }
  }

  finding(): Draft {
    const { error, field } = this.largest;
    return {
      title: "The wire rounds values",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${this.seen.count} of ${this.results} results differed only by rounding, at most ${figure(error, 2)} in ${this.entity.table.nameOf(field)}. They are not counted as corrections.`,
      fix: "Nothing. To spare the rewinds, round the client's state the same way after each step.",
    };
  }
}

export const rounding: Cause = { id: "rounding", severity: "note", watch: (entity) => new Rounding(entity) };
