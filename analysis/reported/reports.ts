import type { ExpectEvent, RateEvent, Severity } from "../../trace/events.ts";
import { CAUSES } from "../causes/index.ts";
import { noTotals } from "../counts.ts";
import { counted, figure, listed } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { increment } from "../stats.ts";
import type { Finding, Totals, Unchecked } from "../views.ts";
import type { ReportedCorrection } from "./correction.ts";

const SECONDS_RUNNING = 5;
/** With no count of results, this many corrections in every second is more than bumps account for. */
const SUSTAINED_RATE = 3;
/** A rate is taken to have held since the last one, for at most this long. */
const MAX_RATE_MS = 2000;
const EXPECT_MS = 500;
const MAX_HELD = 2000;
const MAX_REASONS = 8;

type Moment = Pick<ReportedCorrection, "t" | "tick" | "wrong" | "cause">;

/** Counts and judges the corrections of an entity whose predictions cannot be seen. */
export class Reports {
  known: "corrections" | "rate" = "rate";
  private readonly seen = new Map<string, Sightings>();
  private readonly reasons = new Map<string, number>();
  private lastRate: RateEvent | undefined;
  private fractions = { corrections: 0, results: 0 };
  private expectation: ExpectEvent | undefined;
  private second = { ends: -Infinity, corrections: 0 };
  /** The latest seconds that each had many corrections. Until there are enough, those count as isolated. */
  private run = { seconds: 0, stormy: 0, held: [] as Moment[] };
  private readonly isolated = new Sightings();
  private hasTicks = false;
  private peak = 0;

  constructor(private readonly entity: Entity) {}

  expect(event: ExpectEvent): void {
    this.expectation = event;
  }

  addCorrection(correction: ReportedCorrection): Totals {
    const { t, snapped, predicted, state, wrong } = correction;
    this.known = "corrections";
    this.hasTicks ||= correction.tick !== null;
    if (this.expectation && t - this.expectation.t <= EXPECT_MS + (this.entity.surroundings.roundTrip ?? 0))
      correction.expected ??= this.expectation.reason;
    if (wrong.length > 0 && wrong.every((field) => this.entity.isServerOwned(field)))
      correction.expected ??= "server-owned";
    const { expected } = correction;
    if (expected !== undefined) {
      if (this.reasons.has(expected) || this.reasons.size < MAX_REASONS) increment(this.reasons, expected);
      correction.cause = "outside-event";
      note(this.isolated, correction);
    } else if (wrong.some((field) => Number.isNaN(predicted[field]) || Number.isNaN(state[field]))) {
      this.blame("non-finite", correction);
    } else {
      this.count(correction);
    }
    if (snapped && expected === undefined) note(this.sightings("snap"), correction);
    return {
      ...noTotals(),
      corrections: 1,
      snaps: Number(snapped),
      reported: Number(this.lastRate?.results === undefined),
    };
  }

  addRate(event: RateEvent): Totals {
    const { t } = event;
    const seconds = Math.max(0, Math.min(MAX_RATE_MS, t - (this.lastRate?.t ?? t - 1000))) / 1000;
    this.lastRate = event;
    const whole = (key: "corrections" | "results"): number => {
      const amount = this.fractions[key] + (event[key] ?? 0) * seconds;
      const count = Math.round(amount);
      this.fractions[key] = amount - count;
      return count + 0;
    };
    // Single corrections, where a runtime gives them too, have been counted already.
    const corrections = this.known === "rate" ? whole("corrections") : 0;
    this.closeSecond(t);
    for (let index = 0; index < Math.min(corrections, MAX_HELD); index++)
      this.count({ t, tick: null, wrong: [], cause: undefined });
    return {
      ...noTotals(),
      corrections,
      results: whole("results"),
      reported: event.results === undefined ? corrections : 0,
    };
  }

  findings(): Finding[] {
    const isolated = this.isolated.copy();
    for (const moment of this.run.held) note(isolated, moment);
    const expected = [...this.reasons].map(([reason, count]) => `${reason} (${count})`);
    const more = "Pass the predicted steps and server states to track(), and the cause can be named.";
    const rate = `for ${SECONDS_RUNNING} s or more, at up to ${figure(this.peak)} a second`;
    const texts: [cause: string, severity: Severity, title: string, evidence: string, fix: string][] = [
      [
        "non-finite",
        "fault",
        "NaN entered the state",
        "held NaN.",
        "Guard the division, square root or missing value that makes it.",
      ],
      [
        "correction-storm",
        "warning",
        "Most results are corrected",
        `came on half or more of the results, ${rate}.`,
        `Compare the code that writes these fields on the two ends. ${more}`,
      ],
      [
        "unexplained",
        "warning",
        "Corrections keep coming",
        `came without a break ${rate}. The runtime says too little to tell why.`,
        more,
      ],
      [
        "snap",
        "warning",
        "Corrections that jump",
        "could not be replayed or smoothed.",
        "If these are respawns or teleports, mark them as expected. Otherwise lengthen the replay window, or raise the distance at which smoothing gives up.",
      ],
      [
        "outside-event",
        "note",
        "Isolated corrections",
        `came singly or in short bursts, as bumps and respawns do.${expected.length > 0 ? ` Expected: ${listed(expected)}.` : ""}`,
        "Nothing, unless they follow one action of the player's.",
      ],
    ];
    return texts.flatMap(([cause, severity, title, evidence, fix]) => {
      const seen = cause === "outside-event" ? isolated : this.seen.get(cause);
      if (!seen?.count) return [];
      const { count, from, to, firstTick } = seen;
      return {
        cause,
        severity,
        entity: this.entity.id,
        fields: seen
          .usualFields()
          .slice(0, 12)
          .map((field) => this.entity.table.nameOf(field)),
        firstTick: this.hasTicks ? firstTick : null,
        count,
        title,
        evidence: `${counted(count, "correction")} ${evidence}`,
        fix,
        span: { from, to },
        corrections: cause === "snap" || this.known === "rate" ? 0 : count,
        rivals: [],
      };
    });
  }

  unchecked(): Unchecked[] {
    const causes = CAUSES.filter(({ severity }) => severity === "fault").map(({ id }) => id);
    const gives = this.known === "rate" ? "only a rate of corrections" : "its corrections, but not its predictions";
    return [
      {
        entity: this.entity.id,
        causes,
        reason: `The runtime gives ${gives}. These checks need every predicted step and server state: see track() in the page API.`,
      },
    ];
  }

  private count(moment: Moment): void {
    this.closeSecond(moment.t);
    this.second.corrections++;
    const { run } = this;
    if (run.seconds >= SECONDS_RUNNING)
      return this.blame(run.stormy >= SECONDS_RUNNING ? "correction-storm" : "unexplained", moment);
    moment.cause = "outside-event";
    if (run.held.length < MAX_HELD) run.held.push(moment);
    else note(this.isolated, moment);
  }

  private closeSecond(t: number): void {
    const { ends, corrections } = this.second;
    if (t < ends) return;
    const { run } = this;
    const results = this.lastRate?.results ?? this.entity.options.tickRate ?? Infinity;
    const stormy = corrections > 0 && corrections >= results / 2;
    const busy = stormy || corrections >= SUSTAINED_RATE;
    if (busy) {
      run.stormy = stormy ? run.stormy + 1 : 0;
      if (++run.seconds >= SECONDS_RUNNING) {
        this.peak = Math.max(this.peak, corrections);
        for (const moment of run.held.splice(0))
          this.blame(run.stormy >= SECONDS_RUNNING ? "correction-storm" : "unexplained", moment);
      }
    }
    const unbroken = t < ends + 1000;
    if (!busy || !unbroken) {
      for (const moment of run.held) note(this.isolated, moment);
      this.run = { seconds: 0, stormy: 0, held: [] };
    }
    // A rate that comes once a second would otherwise fall now twice into one second, now not at all.
    this.second = { ends: this.known === "rate" ? t + 900 : (unbroken ? ends : t) + 1000, corrections: 0 };
  }

  private blame(cause: string, moment: Moment): void {
    moment.cause = cause;
    note(this.sightings(cause), moment);
  }

  private sightings(cause: string): Sightings {
    const seen = this.seen.get(cause) ?? new Sightings();
    this.seen.set(cause, seen);
    return seen;
  }
}

function note(seen: Sightings, { t, tick, wrong }: Moment): void {
  seen.add({ t, tick: tick ?? 0 }, wrong);
}
