import { distance, LEVEL, type Point } from "../game/level.ts";
import { seededRandom } from "../game/random.ts";
import type { Command } from "../game/rules.ts";

const NEAR_ENOUGH = 14;
const DASH_PRESS_TICKS = 3;

/** Plays as a restless person does, so that every bug gets its chance: it turns, dashes, rests and runs into walls. */
export class Bot {
  private readonly random: () => number;
  private tick = 0;
  private moveEnds = 0;
  private nextRest = 45;
  private dashAt = -Infinity;
  /** Undefined while it steers for its target. */
  private heading: Point | undefined;

  constructor(seed: number) {
    this.random = seededRandom(seed);
  }

  next(ship: Point, orbs: readonly Point[]): Command {
    if (++this.tick >= this.moveEnds) this.chooseMove();
    const { x, y } = this.heading ?? towards(ship, this.target(ship, orbs));
    return { moveX: x, moveY: y, dash: this.tick >= this.dashAt && this.tick < this.dashAt + DASH_PRESS_TICKS };
  }

  private between(least: number, most: number): number {
    return least + Math.floor(this.random() * (most - least + 1));
  }

  private chooseMove(): void {
    if (this.tick >= this.nextRest) {
      this.heading = { x: 0, y: 0 };
      this.moveEnds = this.tick + this.between(22, 30);
      this.nextRest = this.moveEnds + this.between(45, 80);
      // A dash with no direction held: harmless, unless something divides by that direction's length.
      this.dashAt = this.moveEnds - 2 * DASH_PRESS_TICKS;
      return;
    }
    const angle = (this.between(0, 7) * Math.PI) / 4;
    const wanders = this.random() < 0.25;
    this.heading = wanders ? { x: Math.round(Math.cos(angle)) + 0, y: Math.round(Math.sin(angle)) + 0 } : undefined;
    this.moveEnds = this.tick + this.between(6, 11);
    if (this.random() < 0.65) this.dashAt = this.tick + this.between(0, 3);
  }

  /** It collects orbs, but spends half of every five seconds on the right, where world-mismatch puts its wall. */
  private target(ship: Point, orbs: readonly Point[]): Point {
    const patrol = { x: LEVEL.width - 70, y: LEVEL.height / 2 + 90 * Math.sin(this.tick / 12) };
    if (this.tick % 150 < 85) return patrol;
    return orbs.toSorted((a, b) => distance(ship, a) - distance(ship, b))[0] ?? patrol;
  }
}

function towards(from: Point, to: Point): Point {
  const along = (gap: number): number => (Math.abs(gap) > NEAR_ENOUGH ? Math.sign(gap) : 0);
  return { x: along(to.x - from.x), y: along(to.y - from.y) };
}
