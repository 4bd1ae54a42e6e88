import { increment } from "../stats.ts";

/** Sightings closer together than this are one episode: a replay meets the same moment several times. */
const EPISODE_MS = 400;

/** When, how often and in which fields something was seen, in constant memory. */
export class Sightings {
  count = 0;
  episodes = 0;
  firstTick = 0;
  from = Infinity;
  to = -Infinity;
  /** In the order first seen. */
  readonly fields = new Map<number, number>();

  add({ t, tick }: { t: number; tick: number }, fields: readonly number[] = []): void {
    if (t < this.from) [this.from, this.firstTick] = [t, tick];
    if (t - this.to > EPISODE_MS) this.episodes++;
    this.to = Math.max(this.to, t);
    this.count++;
    for (const field of fields) increment(this.fields, field);
  }

  /** Whether `t` is during the sightings, or at most `ms` outside them. */
  near(t: number, ms: number): boolean {
    return t >= this.from - ms && t <= this.to + ms;
  }

  copy(): Sightings {
    return Object.assign(new Sightings(), this, { fields: new Map(this.fields) });
  }

  /** The fields of at least a fifth of the sightings, commonest first. */
  usualFields(): number[] {
    const most = Math.max(...this.fields.values());
    return [...this.fields]
      .filter(([, count]) => count >= most / 5)
      .sort((a, b) => b[1] - a[1])
      .map(([field]) => field);
  }
}
