import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { isPosition } from "../diagnosis/positions.ts";
import { counted, figure } from "../diagnosis/phrases.ts";
import type { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { countWhere, densest, median, quantile } from "../stats.ts";

type End = "server" | "predicted";

/** One end stops at `at`, where the other passes in the direction `way`. */
interface Wall {
  field: number;
  stops: End;
  at: number;
  way: number;
}

const MIN_STOPS = 5;
const MIN_MS = 1500;
const MAX_WALLS = 16;
/** Physics engines leave a body a little way into, or off, what it rests against. Share of a span's usual motion. */
const SLOP = 0.02;
const OTHER: Record<End, End> = { server: "predicted", predicted: "server" };

class WorldMismatch implements Detector {
  private walls: Wall[] = [];

  constructor(private readonly entity: Entity) {}

  review(lab: Lab): boolean {
    let found = false;
    for (const field of new Set(lab.wrong.flatMap(({ open }) => open).slice(0, 500))) {
      let rest = lab.wrongIn(field);
      if (rest.length < MIN_STOPS) continue;
      for (const stops of ["server", "predicted"] as const) {
        for (let tries = 0; tries < 3; tries++) {
          const pinned = densest(
            rest,
            (each) => each[stops](field),
            () => this.slop(field),
          );
          const [first] = pinned;
          if (!first || pinned.length < (this.walls.length > 0 ? 3 : MIN_STOPS)) break;
          const way = Math.sign(median(pinned.map((each) => each[OTHER[stops]](field) - each[stops](field))));
          const wall = { field, stops, way, at: first[stops](field) };
          rest = rest.filter((each) => !pinned.includes(each));
          if (!this.holds(wall, pinned, lab)) continue;
          found = true;
          const known = this.walls.some(
            (other) => other.field === field && Math.abs(other.at - wall.at) <= this.slop(field),
          );
          if (!known && this.walls.length < MAX_WALLS) this.walls.push(wall);
        }
      }
    }
    return found;
  }

  /** Within a span either end may already have turned back, so whatever comes near the wall is put down to it. */
  explains(experiment: Experiment): boolean {
    return this.walls.some(({ field, at }) => {
      const places = [
        experiment.serverStart(field),
        experiment.server(field),
        ...experiment.steps.map(({ state }) => state[field] as number),
      ];
      const margin = this.slop(field) + Math.abs(experiment.clientChange(field));
      return Math.min(...places) - margin <= at && at <= Math.max(...places) + margin;
    });
  }

  retract(): void {
    this.walls = [];
  }

  finding(claimed: Sightings): Draft | undefined {
    const [wall] = this.walls;
    if (!wall) return undefined;
    const [stopped, passing] = wall.stops === "server" ? ["server", "client"] : ["client", "server"];
    const more =
      this.walls.length > 1
        ? ` There ${this.walls.length > 2 ? "are" : "is"} ${counted(this.walls.length - 1, "more such place")}.`
        : "";
    return {
      title: "The two ends have different geometry",
      fields: [wall.field],
      evidence:
        `The ${stopped} stops at ${this.entity.table.nameOf(wall.field)} = ${figure(wall.at, 5)}, where the ${passing} goes on ` +
        `${wall.way > 0 ? "to higher" : "to lower"} values; ${counted(claimed.count, "correction")} came there.${more}`,
      fix: "Load the same level and colliders on both ends. If another player or a moving body stands there, predict it too, or expect these corrections.",
    };
  }

  private holds(wall: Wall, pinned: Experiment[], lab: Lab): boolean {
    const { field, stops, at, way } = wall;
    const beyond = (value: number): number => ((value - at) * way) / this.slop(field);
    // A respawn also puts the server at one place, but from anywhere.
    const blocked = pinned.filter(
      (each) =>
        beyond(each[OTHER[stops]](field)) > 0 && (stops === "predicted" || beyond(each.serverStart(field)) <= 1),
    );
    // A body that never got moving there, such as one whose jump is refused, has met no wall.
    const arrives = lab.all.some((each) => beyond(each.serverStart(field)) < -1);
    const stays =
      stops === "predicted" ||
      pinned.some((each) => Math.abs(beyond(each.serverStart(field))) <= 1) ||
      pinned.length > 2 * MIN_STOPS;
    const passes = lab.trials.filter((each) => beyond(each.serverStart(field)) <= 1 && beyond(each[stops](field)) > 1);
    // Both ends share a wall that a knockback frees the server from.
    const shared = countWhere(
      lab.trials,
      (each) => each.blamed.length === 0 && Math.abs(beyond(each[stops](field))) <= 1,
    );
    // Another player can be in the way for a moment. A wall is there every time.
    const times = pinned.map(({ t }) => t);
    if (quantile(times, 1) - quantile(times, 0) < MIN_MS) return false;
    const ownWall =
      stops === "server" || (shared < pinned.length / 2 && pinned.some((each) => beyond(each.serverStart(field)) > 1));
    return (
      blocked.length >= 0.8 * pinned.length &&
      arrives &&
      stays &&
      ownWall &&
      passes.length <= (episodesOf(pinned) >= 3 ? 1 : 0.1) * pinned.length &&
      this.isLocal(wall, pinned, lab) &&
      isPosition(this.entity, field, lab)
    );
  }

  /** Another bug makes errors at a shared wall too, but it makes them everywhere else as well. */
  private isLocal({ field, at }: Wall, pinned: Experiment[], { trials }: Lab): boolean {
    const away = trials.filter(
      (each) =>
        each.clientMoves(field) &&
        Math.abs(each.server(field) - at) > 3 * Math.abs(each.clientChange(field)) + this.slop(field),
    );
    const wrong = away.filter(({ open }) => open.includes(field));
    const size = (spans: Experiment[]): number => median(spans.map((each) => Math.abs(each.error(field))));
    return away.length >= MIN_STOPS && (wrong.length <= 0.15 * away.length || size(pinned) > 5 * size(wrong));
  }

  private slop(field: number): number {
    return SLOP * this.entity.rounding.typicalChange(field) || Number.MIN_VALUE;
  }
}

export const worldMismatch: Cause = {
  id: "world-mismatch",
  severity: "fault",
  inferred: true,
  watch: (entity) => new WorldMismatch(entity),
};
