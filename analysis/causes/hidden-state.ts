import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { Impurity } from "../diagnosis/impurity.ts";
import type { Rerun } from "../diagnosis/reruns.ts";
import type { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";

/** What is hidden stays wrong until it next shows, which for a timer can be seconds. */
const LINGERS_MS = 5000;

class HiddenState implements Detector {
  private readonly impurity: Impurity;
  private results = 0;

  constructor(private readonly entity: Entity) {
    this.impurity = new Impurity(entity);
  }

  onRerun(rerun: Rerun): void {
    const { step, earlier } = rerun;
    if (!step.reads && !earlier.reads && step.dt === earlier.dt) this.impurity.add(rerun);
  }

  onExperiment(): void {
    this.results++;
  }

  doubt(t: number): string | undefined {
    const { isLikely, seen } = this.impurity;
    if (!isLikely || !seen.near(t, LINGERS_MS)) return undefined;
    return `Play for longer. ${seen.count} reruns of a tick ended differently, which is too few to be sure.`;
  }

  explains({ t }: Experiment): boolean {
    return this.impurity.isProven && this.impurity.seen.near(t, LINGERS_MS);
  }

  finding(_claimed: Sightings, others: readonly string[]): Draft | undefined {
    const { seen, example, reruns, isProven } = this.impurity;
    // A frame time that is not reported is itself hidden state, and has the better name.
    if (!isProven || others.includes("variable-timestep")) return undefined;
    return {
      title: "The step keeps state that is not rewound",
      seen,
      fields: seen.usualFields(),
      evidence: `${example} That happened in ${seen.count} of ${reruns} such reruns.`,
      fix: "Find the closure, module variable or untracked field that the step reads or changes, and move it into the state that the server sends and the rewind restores.",
      rivals: [
        {
          cause: "outside-event",
          test: "Play alone in an empty level. If it stops, the step reads other bodies, which have moved by the time of the replay.",
        },
      ],
    };
  }

  unchecked(): ReturnType<NonNullable<Detector["unchecked"]>> {
    if (
      this.impurity.reruns > 0 ||
      this.results < 50 ||
      !this.entity.rewinds ||
      !this.entity.history.records[0]?.first?.before
    )
      return undefined;
    const reason =
      "No tick was run twice from the same state. Add latency, and if the game only rewinds on a mismatch, turn on Force rewinds.";
    return { causes: ["hidden-state"], reason };
  }
}

export const hiddenState: Cause = { id: "hidden-state", severity: "fault", watch: (entity) => new HiddenState(entity) };
