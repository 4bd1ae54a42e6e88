import type { AnalysisViews, CommandSummary, Finding, Reading, Skipped, Spread, Unchecked } from "./views.ts";

export interface FieldReport {
  corrections: number;
  meanError: number;
  maxError: number;
}

export interface EntityReport {
  id: string;
  results: number;
  corrections: number;
  snaps: number;
  /** Of the corrections, those that a runtime reported with no count of results behind them. */
  reported: number;
  /** Only the fields that missed. */
  fields: Record<string, FieldReport>;
}

export interface FindingReport extends Omit<Finding, "span" | "corrections"> {
  /** Seconds from the start of the recording. */
  lastSeen: number;
}

/** What `--json` prints. Scripts are written against it, so keys may be added but never renamed or removed. */
export interface Report {
  version: 1;
  seconds: number;
  /** Milliseconds. */
  rtt: Spread | null;
  entities: EntityReport[];
  findings: FindingReport[];
  readings: Reading[];
  commands: CommandSummary[];
  unchecked: Unchecked[];
  skipped: Skipped[];
  warnings: string[];
}

export function reportOf(analysis: AnalysisViews, warnings: readonly string[] = []): Report {
  const { from, to } = analysis.span ?? { from: 0, to: 0 };
  const { ping, ack } = analysis.roundTrip();
  const rtt = ping ?? ack;
  return {
    version: 1,
    seconds: toSeconds(to - from),
    rtt: rtt && { min: finite(rtt.min), mean: finite(rtt.mean), max: finite(rtt.max) },
    entities: analysis.entities().map(({ id, results, corrections, snaps, reported }) => {
      return { id, results, corrections, snaps, reported, fields: missedFields(analysis, id) };
    }),
    findings: analysis.findings({}).map((finding) => findingReport(finding, from)),
    readings: analysis.readings({}).map((reading) => ({ ...reading, mean: finite(reading.mean) })),
    commands: analysis.commands(),
    unchecked: analysis.unchecked(),
    skipped: analysis.skipped(),
    warnings: [...warnings],
  };
}

/** Whether the recording says how any prediction turned out. Readings alone do not. */
export function hasOutcomes(analysis: AnalysisViews): boolean {
  const reports = analysis.entities().some(({ known }) => known === "corrections" || known === "rate");
  return reports || analysis.totals({}).results > 0 || analysis.commands().length > 0;
}

/** Why there is no verdict, where the recording holds no result and no fault. Nothing passes by seeing nothing. */
export function whyNothingToJudge(analysis: AnalysisViews): string | undefined {
  if (hasOutcomes(analysis)) return undefined;
  if (analysis.findings({}).some(({ severity }) => severity === "fault")) return undefined;
  const entities = analysis.entities();
  const stepped = entities.filter(({ steps }) => steps > 0);
  const served = stepped.filter(({ serverStates }) => serverStates > 0);
  if (!analysis.span) return "the recording has no events";
  if (stepped.length === 0) return "the recording has no predicted steps";
  if (entities.every(({ serverStates }) => serverStates === 0)) return "the recording has no server states";
  if (served.length === 0) return "the steps and the server states name different entities";
  if (served.every(({ options: { policy, owned } }) => policy === "relay" || (policy === "if-owned" && !owned))) {
    return "every entity's policy says that this client does not predict it";
  }
  return "no server state names a predicted tick; its tick must be the last input that the server applied";
}

function missedFields(analysis: AnalysisViews, entity: string): Record<string, FieldReport> {
  const missed = analysis.fields({ entity }).filter(({ corrections }) => corrections > 0);
  return Object.fromEntries(
    missed.map(({ field, corrections, meanError, maxError }) => [
      field,
      { corrections, meanError: finite(meanError), maxError: finite(maxError) },
    ]),
  );
}

function findingReport(finding: Finding, start: number): FindingReport {
  const { cause, severity, entity, fields, firstTick, count, evidence, fix, title, rivals, site, symptomOf } = finding;
  const lastSeen = toSeconds(finding.span.to - start);
  return { cause, severity, entity, fields, firstTick, count, evidence, fix, title, lastSeen, rivals, site, symptomOf };
}

function toSeconds(ms: number): number {
  return Math.round(ms) / 1000;
}

/** A sum of huge values can overflow, and JSON would print that as null. */
function finite(amount: number): number {
  return Number.isFinite(amount) ? amount : Number.MAX_VALUE;
}
