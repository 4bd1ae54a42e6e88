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
