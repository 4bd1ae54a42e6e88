import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { counted, listed } from "../diagnosis/phrases.ts";
import type { Sightings } from "../diagnosis/sightings.ts";
import { increment } from "../stats.ts";

const MAX_REASONS = 8;

/** Takes whatever no other cause wants, so it comes last among those that explain corrections. */
class OutsideEvent implements Detector {
  private readonly reasons = new Map<string, number>();

  private expected = 0;

  onExperiment({ result: { expected, wrong } }: Experiment): void {
    if (expected === undefined || wrong.length === 0) return;
    this.expected++;
    if (this.reasons.has(expected) || this.reasons.size < MAX_REASONS) increment(this.reasons, expected);
  }

  explains(): boolean {
    return true;
  }

  finding(claimed: Sightings): Draft {
    const expected = [...this.reasons].map(([reason, count]) => `${reason} (${count})`);
    if (this.expected >= claimed.count) {
      return {
        title: "Expected corrections",
        evidence: `${counted(claimed.count, "correction")}, all expected: ${listed(expected)}.`,
        fix: "Nothing: the game or its runtime says that these are no bug.",
      };
    }
    return {
      title: "Events that only the server knew of",
      evidence:
        `${counted(claimed.count, "correction")} that nothing the client did predicts, such as a bump, a knockback or a respawn.` +
        (expected.length > 0 ? ` Expected by the game: ${listed(expected)}.` : ""),
      fix: "Nothing: this is what corrections are for. Smooth them if they show.",
    };
  }
}

export const outsideEvent: Cause = { id: "outside-event", severity: "note", watch: () => new OutsideEvent() };
