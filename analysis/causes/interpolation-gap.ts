import {
  INTERPOLATION_DELAY,
  type ServerEvent,
  SNAPSHOT_RATE,
  type Snapshot,
  type TraceEvent,
} from "../../trace/events.ts";
import { figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import { sameInput } from "../rows.ts";
import { countWhere, median } from "../stats.ts";
import type { Finding } from "../views.ts";

const RECENT_GAPS = 200;
const MIN_UNCOVERED = 5;
/** One stall is a lag spike. Stutter is gaps that keep coming. */
const MIN_SHARE = 0.05;
/** Longer than this, the game was paused or the world was still. */
const MAX_GAP_MS = 2000;
/** Arrivals are timed in frames. */
const MARGIN = 1.1;

/** Other players are drawn between two snapshots, so they freeze whenever the next is later than the delay allows for. */
export class InterpolationGap {
  private delay: number | undefined;
  private lastArrival: number | undefined;
  private hasArrivals = false;
  /** Without arrivals of their own, the first entity's server states stand in for them. */
  private standIn: { entity: string; t: number; state: Snapshot; moving: boolean } | undefined;
  private readonly gaps: number[] = [];
  private gapsSeen = 0;
  private readonly seen = new Sightings();
  private evidence = "";

  add(event: TraceEvent): void {
    const { t } = event;
    if (event.type === "gap") this.lastArrival = this.standIn = undefined;
    if (event.type === "arrival") {
      if (this.lastArrival !== undefined) this.addGap(t, t - this.lastArrival);
      this.lastArrival = t;
      this.hasArrivals = true;
    }
    if (event.type !== "reading") return;
    if (event.name === INTERPOLATION_DELAY) this.delay = event.value;
    if (event.name === SNAPSHOT_RATE && !this.hasArrivals) this.addGap(t, 1000 / event.value);
  }

  addServerState({ t, entity, state }: ServerEvent): void {
    if (this.delay === undefined || this.hasArrivals) return;
    const last = this.standIn;
    if (last && last.entity !== entity && t - last.t < MAX_GAP_MS) return;
    // A server may skip an entity that stands still, so only gaps in its motion count.
    const moving = last?.entity === entity && !sameInput(state, last.state);
    if (moving && last.moving) this.addGap(t, t - last.t);
    this.standIn = { entity, t, state, moving };
  }

  findings(): Finding[] {
    const { count, from, to } = this.seen;
    if (count === 0) return [];
    return [
      {
        cause: "interpolation-gap",
        severity: "warning",
        entity: null,
        fields: [],
        firstTick: null,
        count,
        title: "Snapshots come further apart than the interpolation delay",
        evidence: this.evidence,
        fix: "Raise the interpolation delay to two snapshot intervals plus the jitter, or send snapshots more often.",
        span: { from, to },
        corrections: 0,
        rivals: [],
      },
    ];
  }

  private addGap(t: number, gap: number): void {
    const { delay, gaps } = this;
    if (delay === undefined || !(gap >= 0 && gap <= MAX_GAP_MS)) return;
    gaps[this.gapsSeen++ % RECENT_GAPS] = gap;
    if (gap <= MARGIN * delay) return;
    const uncovered = countWhere(gaps, (each) => each > MARGIN * delay);
    if (uncovered < Math.max(MIN_UNCOVERED, MIN_SHARE * gaps.length)) return;
    this.seen.add({ t, tick: 0 });
    this.evidence =
      `${uncovered} of the last ${gaps.length} gaps between snapshots were longer than the ${figure(delay)} ms interpolation delay ` +
      `(usually ${figure(median(gaps))} ms, at most ${figure(Math.max(...gaps))}), so other players freeze and then jump.`;
  }
}
