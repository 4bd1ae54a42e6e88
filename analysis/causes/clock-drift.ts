import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { figure } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { sum } from "../stats.ts";

/** The quickest answer of a stretch, which jitter and stalls leave alone. */
interface Floor {
  t: number;
  tick: number;
  /** From sending an input to its ack, less the ping: the wait in the server's queue. */
  queued: number;
  pending: number;
  ping: number | undefined;
}

const STRETCH_MS = 1500;
/** A long frame delays a ping, and one such ping would pass for a queue that shrank. */
const PING_MEMORY_MS = 4000;
const GROUPS = 6;
const HITCHES = 2;
/** Stretches to a group. A slow drift only shows over a long time. */
const SCALES = [1, 2, 4, 10, 30];
const MIN_RISE_MS = 120;
const MIN_RISE_TICKS = 4;

class ClockDrift implements Detector {
  private floors: Floor[] = [];
  private pings: { t: number; ms: number }[] = [];
  private stretchEnds = -Infinity;
  private readonly seen = new Sightings();
  private readonly overflows = new Sightings();
  private ramp: { first: Floor; last: Floor } | undefined;
  private backlog = Infinity;

  constructor(private readonly entity: Entity) {}

  onExperiment({ t, tick, result, neighbour }: Experiment): void {
    const ping = this.lowestPing(t);
    const queued = t - (this.entity.history.get(tick)?.sentAt ?? t) - (ping ?? 0);
    const floor = { t, tick, queued, pending: result.pending, ping };
    if (queued >= this.backlog) this.seen.add(floor);
    if (queued >= this.backlog && neighbour !== undefined) this.overflows.add(floor);
    if (t >= this.stretchEnds) {
      this.lookForRamp();
      if (this.floors.push(floor) > 2 * GROUPS * Math.max(...SCALES))
        this.floors = this.floors.slice(this.floors.length / 2);
      this.stretchEnds = t + STRETCH_MS;
    } else if (queued < (this.floors.at(-1) as Floor).queued) {
      this.floors[this.floors.length - 1] = floor;
    }
  }

  onBreak(): void {
    this.floors = [];
    this.pings = [];
    this.stretchEnds = -Infinity;
  }

  /** A queue that has grown to its cap starts to lose inputs. */
  explains({ t }: Experiment): boolean {
    return this.overflows.count >= 3 && this.overflows.near(t, STRETCH_MS);
  }

  finding(): Draft | undefined {
    if (!this.ramp) return undefined;
    const { first, last } = this.ramp;
    const seconds = (last.t - first.t) / 1000;
    const rise = `Pending inputs rose steadily from ${first.pending} to ${last.pending} over ${figure(seconds, 2)} s`;
    const rate = `The server applies inputs ${figure((last.queued - first.queued) / seconds / 10, 2)}% more slowly than the client makes them.`;
    const common = {
      title: "The two ends tick at different rates",
      seen: this.seen,
      fix: "Drive both ends from an accumulator with the same exact step (setInterval runs slow), and let the server apply more than one input a tick to catch up.",
    };
    if (first.ping !== undefined && last.ping !== undefined) {
      return {
        ...common,
        evidence: `${rise}, while the ping went from ${figure(first.ping)} to ${figure(last.ping)} ms. ${rate}`,
      };
    }
    const rivals = [{ cause: "lag-spike", test: "Report pings with rtt(). If they rise too, the link is filling up." }];
    return {
      ...common,
      severity: "warning",
      rivals,
      evidence: `${rise}. No ping was measured, so it may be the link. If not: ${rate.toLowerCase()}`,
    };
  }

  /** The pings kept rise from first to last, since one that a later ping undercuts can never be the lowest again. */
  private lowestPing(t: number): number | undefined {
    const { pings } = this;
    const ms = this.entity.surroundings.ping;
    if (ms === undefined) return undefined;
    while ((pings.at(-1)?.ms ?? -Infinity) >= ms) pings.pop();
    pings.push({ t, ms });
    while ((pings[0]?.t ?? t) < t - PING_MEMORY_MS) pings.shift();
    return pings[0]?.ms;
  }

  private lookForRamp(): void {
    const enough = Math.max(MIN_RISE_MS, (MIN_RISE_TICKS * 1000) / (this.entity.options.tickRate ?? Infinity));
    const latest = this.floors.slice(-GROUPS - HITCHES);
    if (risesThroughHitches(latest, enough)) this.noteRamp(lowest(latest), latest.at(-1) as Floor, latest);
    for (const scale of SCALES) {
      const recent = this.floors.slice(-GROUPS * scale);
      if (recent.length < GROUPS * scale) return;
      const groups = Array.from({ length: GROUPS }, (_, index) =>
        lowest(recent.slice(index * scale, (index + 1) * scale)),
      );
      if (risesSteadily(groups, enough)) this.noteRamp(groups[0] as Floor, groups.at(-1) as Floor, recent);
    }
  }

  private noteRamp(first: Floor, last: Floor, floors: Floor[]): void {
    if (last.pending <= first.pending) return;
    if (!this.ramp) for (const floor of floors) this.seen.add(floor);
    if (!this.ramp || last.queued - first.queued > this.ramp.last.queued - this.ramp.first.queued)
      this.ramp = { first, last };
    this.backlog = Math.min(this.backlog, last.queued);
  }
}

function lowest(floors: Floor[]): Floor {
  return floors.reduce((low, floor) => (floor.queued < low.queued ? floor : low));
}

function risesOf(floors: Floor[]): { rises: number[]; total: number } {
  const rises = floors.slice(1).map((floor, index) => floor.queued - (floors[index] as Floor).queued);
  return { rises, total: sum(rises) };
}

/** One jump is a stall's leftover. Drift adds its share in every part of the time. */
function risesSteadily(floors: Floor[], enough: number): boolean {
  const { rises, total } = risesOf(floors);
  const shares = rises.map((rise) => rise / total);
  return (
    total >= enough &&
    shares.every((share) => share >= 0 && share < 0.45) &&
    shares.filter((share) => share > 0.07).length >= GROUPS - 2
  );
}

/** A hitch at either end makes the queue jump or shrink once, so this asks for a larger rise and forgives those. */
function risesThroughHitches(floors: Floor[], enough: number): boolean {
  const { rises, total } = risesOf(floors);
  return total >= 1.5 * enough && rises.filter((rise) => rise >= enough / (GROUPS - 1)).length >= GROUPS - 1;
}

export const clockDrift: Cause = { id: "clock-drift", severity: "fault", watch: (entity) => new ClockDrift(entity) };
