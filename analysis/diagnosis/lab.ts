import type { Entity } from "../entity.ts";
import { numberAt } from "../rows.ts";
import { increment, median } from "../stats.ts";
import type { Experiment } from "./experiment.ts";

const MAX_SUSPECTS = 6;
const SHOVES_MS = 2500;

/** A stretch of recent experiments, without those that an earlier cause accounts for. */
export class Lab {
  /** The corrections that are still open, clean or not. */
  readonly open: readonly Experiment[];
  /** The experiments that can be trusted, right and wrong. */
  readonly trials: readonly Experiment[];
  readonly wrong: readonly Experiment[];
  private ranked: number[] | undefined;

  constructor(
    private readonly entity: Entity,
    readonly all: readonly Experiment[],
  ) {
    this.open = all.filter(({ open, disturbed }) => open.length > 0 && !disturbed);
    this.trials = all.filter(
      (each) => (each.open.length > 0 || each.blamed.length === 0) && !each.disturbed && each.clean,
    );
    this.wrong = this.trials.filter(({ open }) => open.length > 0);
  }

  wrongIn(field: number): Experiment[] {
    return this.wrong.filter(({ open }) => open.includes(field));
  }

  /** The fields where the trouble may begin, likeliest first. */
  suspects(): number[] {
    if (this.ranked) return this.ranked;
    const counts = new Map<number, number>();
    for (const experiment of this.wrong) for (const field of experiment.roots()) increment(counts, field);
    const commonest = [...counts].filter(([, count]) => count >= 3).sort((a, b) => b[1] - a[1]);
    const scored = commonest.slice(0, MAX_SUSPECTS).map(([field, count]) => {
      // Of fields that miss together, the one that is most wrong for its own motion drags the others along.
      const shares = this.wrongIn(field).map((each) => Math.abs(each.error(field) / each.clientChange(field)) || 0);
      const numeric = !Number.isNaN(numberAt(this.wrong[0]?.result.predicted, field));
      const severity = numeric ? Math.min(1, median(shares)) ** 0.2 : 0.5;
      return { field, score: count * (this.entity.integrations.of(field) ? 0.6 : 1) * (0.7 + 0.3 * severity) };
    });
    return (this.ranked = scored.sort((a, b) => b.score - a.score).map(({ field }) => field));
  }
}

/** Runs of consecutive experiments count once: one long shove is one event, however many results it spoils. */
export function episodesOf(experiments: readonly Experiment[]): number {
  const members = new Set(experiments);
  return experiments.filter(({ before }) => !before || !members.has(before)).length;
}

/** Whether these spans add up to more play than a few shoves by another player would. */
export function outlastsShoves(experiments: readonly Experiment[]): boolean {
  return experiments.length * median(experiments.map(({ t, before }) => t - (before?.t ?? t))) >= SHOVES_MS;
}
