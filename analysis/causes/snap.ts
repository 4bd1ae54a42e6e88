import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { counted, figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Result } from "../history.ts";

class Snap implements Detector {
  private readonly seen = new Sightings();
  private largest = 0;

  onExperiment({ result }: Experiment): void {
    if (result.snapped) this.onSnap(result);
  }

  onSnap(result: Result): void {
    if (result.expected !== undefined) return;
    this.seen.add(result, result.wrong);
    this.largest = Math.max(this.largest, result.error ?? 0);
  }

  finding(): Draft {
    return {
      title: "Corrections that jump",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${counted(this.seen.count, "correction")} could not be replayed or smoothed${this.largest > 0 ? `; the largest error was ${figure(this.largest)}` : ""}.`,
      fix: "If these are respawns or teleports, declare them with expect(). Otherwise lengthen the replay window, or raise the distance at which smoothing gives up.",
    };
  }
}

export const snap: Cause = { id: "snap", severity: "warning", watch: () => new Snap() };
