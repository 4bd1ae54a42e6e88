import type { Spread } from "./views.ts";

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** NaN for no values. */
export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(share * values.length))] ?? NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function countWhere<Item>(items: readonly Item[], test: (item: Item) => unknown): number {
  let count = 0;
  for (const item of items) if (test(item)) count++;
  return count;
}

/** The least, mean and most of a stream of numbers, in constant memory. */
export class Tally {
  count = 0;
  total = 0;
  min = Infinity;
  max = -Infinity;

  add(value: number): void {
    this.count++;
    this.total += value;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }

  merge(other: Tally): void {
    this.count += other.count;
    this.total += other.total;
    this.min = Math.min(this.min, other.min);
    this.max = Math.max(this.max, other.max);
  }

  get mean(): number {
    return this.count > 0 ? this.total / this.count : 0;
  }

  spread(): Spread | null {
    return this.count > 0 ? { min: this.min, mean: this.mean, max: this.max } : null;
  }
}

/** Pearson's r; NaN where either side does not vary. */
export function correlation(xs: readonly number[], ys: readonly number[]): number {
  const [meanX, meanY] = [sum(xs) / xs.length, sum(ys) / ys.length];
  let [xy, xx, yy] = [0, 0, 0];
  xs.forEach((x, index) => {
    const [dx, dy] = [x - meanX, (ys[index] as number) - meanY];
    xy += dx * dy;
    xx += dx * dx;
    yy += dy * dy;
  });
  const varies = (squares: number, mean: number): boolean => squares > 1e-18 * mean * mean * xs.length;
  return varies(xx, meanX) && varies(yy, meanY) ? xy / Math.sqrt(xx) / Math.sqrt(yy) : NaN;
}

/**
 * Twice the log of the likelihood ratio that `hits` of `marked` is a higher rate than `otherHits` of `others`. Chance
 * reaches 25 less than once in a million tries.
 */
export function contrast(hits: number, marked: number, otherHits: number, others: number): number {
  if (hits * others <= otherHits * marked) return 0;
  const fit = (some: number, of: number): number =>
    some === 0 || some === of ? 0 : some * Math.log(some / of) + (of - some) * Math.log(1 - some / of);
  return 2 * (fit(hits, marked) + fit(otherHits, others) - fit(hits + otherHits, marked + others));
}

/** The largest group of items whose values lie within `width` of one another. */
export function densest<Item>(
  items: readonly Item[],
  valueOf: (item: Item) => number,
  width: (value: number) => number,
): Item[] {
  const sorted = items
    .map((item) => ({ item, value: valueOf(item) }))
    .filter(({ value }) => Number.isFinite(value))
    .sort((a, b) => a.value - b.value);
  let best = { from: 0, to: 0 };
  let from = 0;
  sorted.forEach(({ value }, index) => {
    while (value - (sorted[from]?.value as number) > width(value)) from++;
    if (index + 1 - from > best.to - best.from) best = { from, to: index + 1 };
  });
  return sorted.slice(best.from, best.to).map(({ item }) => item);
}

/** What is left of `target` after a least-squares fit to `columns`, by Gram-Schmidt. */
export function residuals(target: readonly number[], columns: readonly (readonly number[])[]): number[] {
  const dot = (a: readonly number[], b: readonly number[]): number =>
    a.reduce((total, x, at) => total + x * (b[at] as number), 0);
  const without = (vector: readonly number[], axis: readonly number[]): number[] => {
    const along = dot(vector, axis) / dot(axis, axis);
    return vector.map((x, at) => x - along * (axis[at] as number));
  };
  const axes: number[][] = [];
  for (const column of columns) {
    const axis = axes.reduce(without, [...column]);
    if (dot(axis, axis) > 1e-12 * dot(column, column)) axes.push(axis);
  }
  return axes.reduce(without, [...target]);
}

export function maxBy<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let bestScore = -Infinity;
  for (const item of items) {
    const value = score(item);
    if (value > bestScore) [best, bestScore] = [item, value];
  }
  return best;
}

export function increment<Key>(counts: Map<Key, number>, key: Key): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
