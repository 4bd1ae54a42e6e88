import type { Span } from "../views.ts";

export const BUCKET_MS = 250;

export function bucketOf(t: number): number {
  return Math.floor(t / BUCKET_MS);
}

/** Every view widens a selection to whole buckets, so that their counts agree. */
export function inSpan(t: number, span: Span | undefined): boolean {
  return !span || (bucketOf(t) >= bucketOf(span.from) && bucketOf(t) <= bucketOf(span.to));
}

/** One value for each quarter of a second in which something happened. */
export class Buckets<Bucket> {
  private readonly buckets = new Map<number, Bucket>();

  constructor(private readonly create: () => Bucket) {}

  get size(): number {
    return this.buckets.size;
  }

  at(t: number): Bucket {
    const index = bucketOf(t);
    let bucket = this.buckets.get(index);
    if (!bucket) this.buckets.set(index, (bucket = this.create()));
    return bucket;
  }

  get(index: number): Bucket | undefined {
    return this.buckets.get(index);
  }

  /** Each with the time at which it starts. */
  *entries(): Generator<[number, Bucket]> {
    for (const [index, bucket] of this.buckets) yield [index * BUCKET_MS, bucket];
  }

  within(span: Span): Bucket[] {
    return [...this.entries()].filter(([t]) => inSpan(t, span)).map(([, bucket]) => bucket);
  }

  dropBefore(t: number): void {
    for (const index of this.buckets.keys()) if (index < bucketOf(t)) this.buckets.delete(index);
  }
}
