import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Pose } from "../pose.ts";
import { numberAt } from "../rows.ts";
import { maxBy } from "../stats.ts";

/** A correction that the drawing has yet to catch up with. */
interface Settling {
  t: number;
  field: number;
  size: number;
  /** The offset before it, such as a sprite's anchor. */
  baseline: number;
  /** Results that have been right since. */
  rightResults: number;
  /** When the drawing was last seen to catch up, as long as it stays so. */
  settledAt: number | undefined;
}

const SETTLED_SHARE = 0.1;
/** Fast motion can hide an offset for a frame or two. */
const STAYS_SETTLED_MS = 150;
const STUCK_MS = 3000;
const MIN_RIGHT_RESULTS = 5;
/** A drawing that eases towards the prediction trails it by some ticks of its motion. */
const TRAILING_TICKS = 30;

/** Also measures how long corrections take to leave the screen. */
class DrawnOffset implements Detector {
  private readonly seen = new Sightings();
  private lastPose: Pose | undefined;
  private settling: Settling | undefined;
  /** The drawn fields' fastest recent change in a tick, fading. */
  private pace = 0;
  private evidence = "";

  constructor(private readonly entity: Entity) {}

  onExperiment(experiment: Experiment): void {
    const { lastPose, settling } = this;
    if (!lastPose) return;
    const sizeOf = (field: number): number => Math.abs(experiment.server(field) - experiment.predicted(field));
    const field = maxBy(
      experiment.result.wrong.filter((each) => Number.isFinite(lastPose.offset(each))),
      sizeOf,
    );
    if (field === undefined) return void (settling && settling.rightResults++);
    const unsettled = settling?.field === field && settling.settledAt === undefined ? settling : undefined;
    const baseline = unsettled?.baseline ?? lastPose.offset(field);
    this.settling = {
      t: experiment.t,
      field,
      size: Math.max(sizeOf(field), unsettled?.size ?? 0),
      baseline,
      rightResults: 0,
      settledAt: undefined,
    };
  }

  onDrawn(pose: Pose): void {
    const { settling, lastPose } = this;
    const { t } = pose;
    this.lastPose = pose;
    // Until the next step, the newest prediction is the one from before the correction.
    if (!settling || (pose.record.latest?.t ?? 0) < settling.t) return;
    const { field, size, baseline } = settling;
    const step = pose.record.latest;
    const moved = Math.abs(numberAt(step?.state, field) - numberAt(step?.before ?? lastPose?.predicted, field)) || 0;
    this.pace = Math.max(moved, this.pace * 0.5 ** ((t - (lastPose?.t ?? t)) / 200));
    const left = Math.abs(pose.offset(field) - baseline);
    if (!(left > SETTLED_SHARE * size)) {
      settling.settledAt ??= t;
      if (t - settling.settledAt < STAYS_SETTLED_MS) return;
      this.entity.surroundings.measure({
        type: "reading",
        t,
        entity: this.entity.id,
        name: "settle time",
        unit: "ms",
        value: settling.settledAt - settling.t,
      });
      this.settling = undefined;
      return;
    }
    settling.settledAt = undefined;
    const stuck = t - settling.t >= STUCK_MS && settling.rightResults >= MIN_RIGHT_RESULTS && left > size / 3;
    if (!stuck || Math.abs(pose.offset(field)) <= Math.max(size / 3, TRAILING_TICKS * this.pace)) return;
    this.seen.add({ t, tick: pose.record.tick }, [field]);
    this.evidence =
      `${this.entity.table.nameOf(field)} is drawn ${figure(left)} from where it is predicted, ${figure((t - settling.t) / 1000, 2)} s after a correction of ` +
      `${figure(size)}, though the ${settling.rightResults} results since were right.`;
  }

  onBreak(): void {
    this.settling = this.lastPose = undefined;
  }

  finding(): Draft {
    return {
      title: "The simulation is right, and the drawing stays wrong",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: this.evidence,
      fix: "Decay the smoothing offset towards zero in every frame, by the frame's time, and also while the player stands still.",
    };
  }
}

export const drawnOffset: Cause = { id: "drawn-offset", severity: "fault", watch: (entity) => new DrawnOffset(entity) };
