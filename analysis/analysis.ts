import type { CorrectionEvent, RateEvent, TraceEvent } from "../trace/events.ts";
import { LIMITS } from "../trace/limits.ts";
import { InputError } from "../trace/schema.ts";
import { InterpolationGap } from "./causes/interpolation-gap.ts";
import { addTotals, EntityCounts, noTotals } from "./counts.ts";
import { ResultStore } from "./detail/results.ts";
import { Timeline } from "./detail/timeline.ts";
import { Diagnosis } from "./diagnosis/diagnosis.ts";
import { byImportance } from "./diagnosis/ranking.ts";
import { Entity, type Surroundings } from "./entity.ts";
import { OwnChecks } from "./own-checks.ts";
import { Commands } from "./reported/commands.ts";
import { ReportedCorrection } from "./reported/correction.ts";
import { Readings } from "./reported/readings.ts";
import { Reports } from "./reported/reports.ts";
import { Tally } from "./stats.ts";
import type {
  AnalysisViews,
  ChartPoint,
  CommandSummary,
  Correction,
  EntitySummary,
  FieldPoint,
  FieldSummary,
  Finding,
  Mark,
  Reading,
  ReadingPoint,
  Scope,
  Skipped,
  Span,
  Spread,
  Totals,
  Unchecked,
} from "./views.ts";

interface Subject {
  entity: Entity;
  counts: EntityCounts;
  diagnosis: Diagnosis;
  reports?: Reports;
}

const MAX_SKIP_REASONS = 100;
const EVENTS_BETWEEN_TRIMS = 1000;

/** Events in; results, readings and findings out. A live game, a file and a command-line run all feed one of these. */
export class Analysis implements AnalysisViews {
  span: Span | null = null;
  private readonly subjects = new Map<string, Subject>();
  private readonly waiting = new Set<Entity>();
  private readonly surroundings: Surroundings = {
    roundTrip: undefined,
    ping: undefined,
    entities: 0,
    measure: (reading) => this.namedReadings.add(reading),
  };
  private readonly namedReadings: Readings;
  private readonly outcomes = new Commands();
  private readonly interpolation = new InterpolationGap();
  private readonly checks = new OwnChecks();
  private readonly roundTrips = { ping: new Tally(), ack: new Tally() };
  private readonly skips = new Map<string, number>();
  private readonly timeline = new Timeline();
  private readonly store = new ResultStore();
  private events = 0;

  /** Without `detail`, only totals and findings are kept, in memory that does not grow with the recording. */
  constructor(private readonly options = { detail: true }) {
    this.namedReadings = new Readings(options.detail);
  }

  /** Throws an InputError for an event past a limit, and stays usable. */
  push(event: TraceEvent): void {
    const { t } = event;
    const span = (this.span ??= { from: t, to: t });
    if (t > span.to) span.to = t;
    else if (t < span.from) span.from = t;
    if (event.type === "check") this.checks.add(event);
    else if (event.type === "reading" || !("entity" in event)) this.pushShared(event);
    else this.pushOwn(this.subjects.get(event.entity) ?? this.addSubject(event.entity), event);
    if (this.waiting.size > 0) this.resume(span.to);
    if (this.options.detail && ++this.events % EVENTS_BETWEEN_TRIMS === 0) {
      this.timeline.trim(span);
      this.namedReadings.trim(this.timeline.horizon, span.to);
    }
  }

  /** Judges what was waiting for more evidence. Call it at the end of a recording, and when the game falls silent. */
  settle(): void {
    this.resume(Infinity);
    for (const { diagnosis } of this.subjects.values()) diagnosis.settle();
  }

  skip(reason: string, count = 1): void {
    const key = this.skips.has(reason) || this.skips.size < MAX_SKIP_REASONS ? reason : "Further problems, not listed";
    this.skips.set(key, (this.skips.get(key) ?? 0) + count);
  }

  get detailFrom(): number | null {
    return this.span && Math.max(this.span.from, this.timeline.horizon, this.store.horizon);
  }

  entities(): EntitySummary[] {
    return [...this.subjects.values()].map(
      ({ entity: { id, options }, counts: { totals, steps, serverStates }, reports }) => ({
        known: steps > 0 ? "predictions" : (reports?.known ?? "nothing"),
        id,
        options,
        steps,
        serverStates,
        ...totals,
      }),
    );
  }

  totals({ entity, span }: Scope): Totals {
    if (span) return this.timeline.totals(entity, span);
    return this.select(entity).reduce((sum, { counts }) => addTotals(sum, counts.totals), noTotals());
  }

  roundTrip(span?: Span): { ping: Spread | null; ack: Spread | null } {
    return span
      ? this.timeline.roundTrip(span)
      : { ping: this.roundTrips.ping.spread(), ack: this.roundTrips.ack.spread() };
  }

  chart({ entity, span }: Scope, maxPoints: number): ChartPoint[] {
    if (!this.span) return [];
    const from = Math.max(span?.from ?? -Infinity, this.span.from);
    const to = Math.min(span?.to ?? Infinity, this.span.to);
    return this.timeline.chart({ entity, span: { from, to } }, maxPoints);
  }

  marks(span?: Span): Mark[] {
    return this.timeline.marks(span);
  }

  corrections(scope: Scope): Correction[] {
    return this.store.corrections(scope);
  }

  fields({ entity, span }: Scope): FieldSummary[] {
    const fields = span
      ? this.store.fields(entity, span)
      : this.select(entity).flatMap(({ counts }) => counts.fields.summaries());
    return fields.sort((a, b) => b.corrections - a.corrections || b.meanError - a.meanError);
  }

  fieldPoints(scope: Scope & { entity: string }, field: string, maxPoints: number): FieldPoint[] {
    return this.store.fieldPoints(scope, field, maxPoints);
  }

  readings(scope: Scope): Reading[] {
    return this.namedReadings.summaries(scope);
  }

  readingPoints(reading: Pick<Reading, "name" | "entity">, span: Span, maxPoints: number): ReadingPoint[] {
    return this.namedReadings.points(reading, span, maxPoints);
  }

  commands(): CommandSummary[] {
    return this.outcomes.summaries();
  }

  findings({ entity, span }: Scope): Finding[] {
    const own = this.select(entity).flatMap(({ diagnosis, reports }) => {
      const diagnosed = diagnosis.findings();
      return [
        ...diagnosed,
        ...(reports?.findings() ?? []).filter(({ cause }) => !diagnosed.some((other) => other.cause === cause)),
      ];
    });
    const shared = entity === undefined ? [...this.outcomes.findings(), ...this.interpolation.findings()] : [];
    return [...own, ...shared, ...this.checks.findings(entity)]
      .filter((finding) => !span || (finding.span.from <= span.to && finding.span.to >= span.from))
      .sort(byImportance);
  }

  unchecked(): Unchecked[] {
    return this.select(undefined).flatMap(({ diagnosis, counts, reports }) =>
      counts.steps > 0 ? diagnosis.unchecked() : (reports?.unchecked() ?? []),
    );
  }

  skipped(): Skipped[] {
    return [...this.skips].map(([reason, count]) => ({ reason, count }));
  }

  private pushOwn(subject: Subject, event: Extract<TraceEvent, { entity: string }>): void {
    const { entity, counts } = subject;
    if (event.type === "correction" || event.type === "rate") return this.pushReported(subject, event);
    if (event.type === "server") {
      counts.serverStates++;
      this.interpolation.addServerState(event);
    }
    if (event.type === "expect") subject.reports?.expect(event);
    entity.push(event);
    if (entity.isWaiting) this.waiting.add(entity);
  }

  private pushReported(subject: Subject, event: CorrectionEvent | RateEvent): void {
    const { entity, counts } = subject;
    const reports = (subject.reports ??= new Reports(entity));
    const correction = event.type === "correction" ? new ReportedCorrection(entity, event) : undefined;
    const totals = correction ? reports.addCorrection(correction) : reports.addRate(event as RateEvent);
    addTotals(counts.totals, totals);
    if (correction) counts.fields.addReported(correction);
    if (!this.options.detail) return;
    this.timeline.addReported(
      entity.id,
      event.t,
      totals,
      correction?.error ?? null,
      event.type === "correction" ? event.replayed : undefined,
    );
    if (correction) this.store.addReported(entity, correction);
  }

  private pushShared(event: Exclude<TraceEvent, { entity: string }>): void {
    this.interpolation.add(event);
    if (event.type === "rtt") {
      this.roundTrips[event.kind ?? "ping"].add(event.ms);
      this.surroundings.roundTrip = event.ms;
      if (event.kind !== "ack") this.surroundings.ping = event.ms;
    } else if (event.type === "gap") {
      for (const { entity } of this.subjects.values()) entity.push(event);
    } else if (event.type === "reading") {
      if (!this.namedReadings.add(event))
        throw new InputError(`there are more than ${LIMITS.readings} different readings`);
    } else if (event.type === "command") {
      this.outcomes.add(event);
    } else if (event.type === "skip") {
      this.skip(event.reason, event.count);
    }
    if (this.options.detail) this.timeline.add(event);
  }

  private resume(now: number): void {
    for (const entity of this.waiting) {
      entity.resume(now);
      if (!entity.isWaiting) this.waiting.delete(entity);
    }
  }

  private addSubject(id: string): Subject {
    if (this.subjects.size >= LIMITS.entities) throw new InputError(`there are more than ${LIMITS.entities} entities`);
    const entity = new Entity(id, this.surroundings);
    const subject = { entity, counts: new EntityCounts(entity), diagnosis: new Diagnosis(entity) };
    this.surroundings.entities++;
    entity.observers.push(subject.counts, subject.diagnosis);
    if (this.options.detail) entity.observers.push(this.timeline.observerFor(id), this.store.observerFor(entity));
    this.subjects.set(id, subject);
    return subject;
  }

  private select(id: string | undefined): Subject[] {
    return [...this.subjects.values()].filter(({ entity }) => id === undefined || entity.id === id);
  }
}
