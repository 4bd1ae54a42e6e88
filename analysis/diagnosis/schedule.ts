const REVIEW_MS = 1000;
/** For this many results, any few corrections without a fault are worth a look. */
const YOUNG_RESULTS = 2500;
/** Later, it takes this many of them, coming this many times faster than they used to. */
const BURST = { corrections: 8, speedUp: 4 };
/** Failing that, a review waits this many windows: it only freshens the evidence, or finds a rare bug among bumps. */
const PATIENCE = { young: 0.3, loose: 1.5, explained: 12 };

/**
 * Says when an entity's corrections are worth weighing again. It goes by the events alone, so that a saved trace is
 * reviewed at the same moments as the live game was, and it keeps the cost in proportion to the recording.
 */
export class ReviewSchedule {
  private results = 0;
  private began: number | undefined;
  private loose = 0;
  private readonly latestLoose: number[] = [];
  private reviewedAt = -Infinity;
  private since = { results: 0, corrections: 0, loose: 0 };
  private sinceFull = 0;
  private hurried = false;

  /** A correction is `loose` while no fault accounts for it. */
  note(t: number, corrected: boolean, loose: boolean): void {
    this.began ??= t;
    this.results++;
    this.since.results++;
    this.sinceFull++;
    if (!corrected) return;
    this.since.corrections++;
    if (!loose) return;
    this.since.loose++;
    this.latestLoose[this.loose++ % BURST.corrections] = t;
  }

  hurry(): void {
    this.hurried = true;
  }

  /** A review that is due is taken to be done. A `recent` one looks only at the latest corrections. */
  due(t: number, window: number, corrections: number): "full" | "recent" | undefined {
    if ((this.since.corrections === 0 && !this.hurried) || t - this.reviewedAt < REVIEW_MS) return undefined;
    const { results, loose } = this.since;
    const young = this.results < YOUNG_RESULTS;
    const pressing = young ? loose > Math.min(20, corrections / 8) : loose >= BURST.corrections && this.isBurst(t);
    const patience = young ? PATIENCE.young : loose > corrections / 20 ? PATIENCE.loose : PATIENCE.explained;
    if (!pressing && !this.hurried && results <= window * patience) return undefined;
    this.reviewedAt = t;
    return this.restart(this.sinceFull >= window / 3) ? "full" : "recent";
  }

  /** Whether anything has come since the last full review, which is then taken to be done. */
  settle(): boolean {
    return (this.sinceFull > 0 || this.hurried) && this.restart(true);
  }

  private isBurst(t: number): boolean {
    const usualGap = (t - (this.began ?? t)) / this.loose;
    return (t - Math.min(...this.latestLoose)) / BURST.corrections < usualGap / BURST.speedUp;
  }

  private restart(full: boolean): boolean {
    this.since = { results: 0, corrections: 0, loose: 0 };
    this.hurried = false;
    if (full) this.sinceFull = 0;
    return full;
  }
}
