import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import { counted, figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Pose } from "../pose.ts";
import { numberAt } from "../rows.ts";
import { Tally } from "../stats.ts";

/** A jump further than this long at the entity's usual speed is no error to be eased away. */
const TELEPORT_MS = 1000;
const MIN_MOVING_FRAMES = 20;
const MIN_FRAMES_BETWEEN = 4;
const MIN_MS_BETWEEN = 80;

class SmoothedTeleport implements Detector {
  private readonly seen = new Sightings();
  /** By field, in units a millisecond. */
  private readonly speeds: Tally[] = [];
  private last: Pose | undefined;
  private jump: { pose: Pose; field: number; size: number; framesBetween: number } | undefined;
  private example = "";

  constructor(private readonly entity: Entity) {}

  onDrawn(pose: Pose): void {
    const { last } = this;
    if (last?.predicted !== pose.predicted) {
      this.last = pose;
      if (last) pose.drawn.forEach((_value, field) => this.watchField(field, pose, last));
    }
    const { jump } = this;
    if (!jump) return;
    const share = Math.abs(numberAt(pose.drawn, jump.field) - numberAt(pose.predicted, jump.field)) / jump.size;
    if (share > 0.1 && share < 0.97) jump.framesBetween++;
    if (share > 0.1 && pose.t - jump.pose.t < 10 * TELEPORT_MS) return;
    this.jump = undefined;
    const lasted = pose.t - jump.pose.t;
    if (
      jump.framesBetween < MIN_FRAMES_BETWEEN ||
      lasted < MIN_MS_BETWEEN + 1000 / (this.entity.options.tickRate ?? Infinity)
    )
      return;
    this.seen.add({ t: jump.pose.t, tick: jump.pose.record.tick }, [jump.field]);
    this.example ||= `${this.entity.table.nameOf(jump.field)} jumped by ${figure(jump.size)} at tick ${jump.pose.record.tick}, and was drawn sliding there for ${figure(lasted)} ms`;
  }

  finding(): Draft {
    return {
      title: "A teleport is being smoothed",
      seen: this.seen,
      fields: this.seen.usualFields(),
      evidence: `${this.example}. That happened ${counted(this.seen.count, "time")}.`,
      fix: "Above some distance, drop the smoothing offset and draw the entity where it is (snap, in Colyseus).",
    };
  }

  private watchField(field: number, pose: Pose, last: Pose): void {
    const size = Math.abs(numberAt(pose.predicted, field) - numberAt(last.predicted, field));
    if (!(size > 0) || Number.isNaN(pose.offset(field))) return;
    const speeds = (this.speeds[field] ??= new Tally());
    const elapsed = pose.t - last.t;
    if (speeds.count < MIN_MOVING_FRAMES || size <= speeds.mean * (TELEPORT_MS + elapsed)) {
      if (elapsed > 0) speeds.add(size / elapsed);
    } else if (!this.jump || size > this.jump.size) {
      this.jump = { pose, field, size, framesBetween: 0 };
    }
  }
}

export const smoothedTeleport: Cause = {
  id: "smoothed-teleport",
  severity: "warning",
  watch: (entity) => new SmoothedTeleport(entity),
};
