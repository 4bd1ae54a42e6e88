import type { Direction } from "../../trace/link.ts";
import type { LinkModel } from "./model.ts";

export interface Roll {
  /** Between -1 and 1: where in the jitter's range the message falls. */
  luck: number;
  lost: boolean;
  /** Between 0 and 1: decides whether a limited number of resends gets a lost message through. */
  resendLuck: number;
}

export const NO_ROLL: Roll = { luck: 0, lost: false, resendLuck: 1 };

const { random, imul } = Math;
const DIRECTION_SALT: Record<Direction, number> = { up: 0x243f6a88, down: 0x13198a2e };

/** Chance in one direction of one connection. Every roll draws the same count of numbers, so only its place matters. */
export class Dice {
  private seeding = -1;
  private counter = 0;
  private lastLost = false;

  constructor(
    private readonly model: LinkModel,
    private readonly direction: Direction,
  ) {}

  roll(): Roll {
    if (this.seeding !== this.model.seeding) this.restart();
    const luck = 2 * this.next() - 1;
    this.lastLost = this.next() < this.chanceOfLoss();
    return { luck, lost: this.lastLost, resendLuck: this.next() };
  }

  private restart(): void {
    this.seeding = this.model.seeding;
    this.counter = scramble((this.model.seed ?? random() * 2 ** 32) ^ DIRECTION_SALT[this.direction]);
    this.lastLost = false;
  }

  /** Gilbert's two states, with the chances chosen so that the share lost is the same as without bursts. */
  private chanceOfLoss(): number {
    const { burst } = this.model;
    const rate = this.model.lossRate(this.direction);
    if (burst <= 1 || rate <= 0 || rate >= 1) return rate;
    const recovery = Math.min(1 / burst, (1 - rate) / rate);
    return this.lastLost ? 1 - recovery : (recovery * rate) / (1 - rate);
  }

  private next(): number {
    this.counter = (this.counter + 0x9e3779b9) | 0;
    return scramble(this.counter) / 2 ** 32;
  }
}

/** The constants are those of MurmurHash3's finaliser. */
function scramble(bits: number): number {
  const once = imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
