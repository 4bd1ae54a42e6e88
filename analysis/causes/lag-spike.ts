import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { counted, figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import { median } from "../stats.ts";

const MIN_EXCESS_MS = 200;
const RECENT = 15;

/** Also marks the experiments around a spike as disturbed, so that no fault rests on them. */
class LagSpike implements Detector {
  private readonly seen = new Sightings();
  private readonly waits: number[] = [];
  private results = 0;
  private calmAt = -Infinity;
  private lastAt = -Infinity;
  private longest = { silence: 0, pending: 0 };
  private usualPending = 0;

  onExperiment(experiment: Experiment): void {
    const { t, waited, result, steps } = experiment;
    const silence = t - this.lastAt;
    this.lastAt = t;
    const usual = silence > MIN_EXCESS_MS && this.results >= 5 ? median(this.waits) : Infinity;
    if (waited > usual + MIN_EXCESS_MS) {
      // A hidden tab or a breakpoint silences the client too, and is no fault of the link's.
      const pending = result.pending + steps.length;
      if (pending > this.usualPending + 2) {
        this.seen.add(experiment);
        if (silence > this.longest.silence) this.longest = { silence, pending };
      }
      this.calmAt = t + usual + MIN_EXCESS_MS;
    }
    experiment.disturbed = t <= this.calmAt;
    if (experiment.disturbed) return;
    this.waits[this.results++ % RECENT] = waited;
    this.usualPending = result.pending + steps.length;
  }

  onBreak(): void {
    this.lastAt = Infinity;
  }

  explains({ disturbed }: Experiment): boolean {
    return disturbed && this.seen.count > 0;
  }

  finding(claimed: Sightings): Draft {
    return {
      title: "Lag spikes",
      seen: this.seen,
      evidence:
        `Results stopped and then came in a burst ${counted(this.seen.count, "time")}: for up to ${figure(this.longest.silence)} ms, with ` +
        `${this.longest.pending} inputs pending. ${counted(claimed.count, "correction")} came with them.`,
      fix: "Nothing in the prediction: this is the link, or a pause on the server.",
    };
  }
}

export const lagSpike: Cause = { id: "lag-spike", severity: "note", watch: () => new LagSpike() };
