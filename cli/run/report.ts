import { type Report, reportOf } from "../../analysis/report.ts";
import type { Spread } from "../../analysis/views.ts";
import type { LinkSettings } from "../../trace/link.ts";
import { EXIT } from "../exit.ts";
import { checkGates, type GateFlags, type GateReport } from "./gates.ts";
import type { Ending, Played } from "./play.ts";
import type { Player } from "./player.ts";
import { type ReadingReport, sampleReadings } from "./readings.ts";

export interface PlayerReport extends Report {
  player: number;
  gates: GateReport[];
  readings?: ReadingReport[];
  /** Why this player has no verdict. Absent if it has one. */
  nothingToJudge?: string;
}

export interface RunReport extends Report {
  link: LinkSettings;
  ended: Ending;
  gates: GateReport[];
  players: PlayerReport[];
}

type ReportFlags = GateFlags & { sample?: boolean };

const SEVERITIES = ["fault", "warning", "note"];

export function runReportOf({ players, ended }: Played, link: LinkSettings, flags: ReportFlags): RunReport {
  const reports = players.map((player) => playerReport(player, flags));
  return { ...merged(reports), link, ended, gates: checkGates(flags, reports), players: reports };
}

/** A fault is a verdict, even if another player saw nothing. */
export function statusOf(report: RunReport): number {
  const { findings, gates } = report;
  if (findings.some(({ severity }) => severity === "fault") || gates.some(({ broken }) => broken)) return EXIT.fault;
  return whyNoVerdict(report) === undefined ? EXIT.noFault : EXIT.noVerdict;
}

export function whyNoVerdict({ players, ended }: RunReport): string | undefined {
  const blind = players.find(({ nothingToJudge }) => nothingToJudge !== undefined);
  if (!blind && players.length > 0) return undefined;
  const reason = !blind || ended === "interrupt" ? "it was interrupted before the first result" : blind.nothingToJudge;
  return `Nothing to judge${blind && players.length > 1 ? ` for player ${blind.player}` : ""}: ${reason}.`;
}

export function bySeverity(a: { severity: string }, b: { severity: string }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

function playerReport(player: Player, flags: ReportFlags): PlayerReport {
  const report = reportOf(player.analysis, player.warnings());
  return {
    player: player.number,
    ...report,
    gates: checkGates(flags, [report]),
    readings: flags.sample ? sampleReadings(player.analysis) : undefined,
    nothingToJudge: player.whyNothingToJudge(),
  };
}

/** One report for all. Every client is apt to call its own entity "player", so several players' ids take a prefix. */
function merged(reports: PlayerReport[]): Report {
  const prefixed = reports.map((report) => (reports.length > 1 ? withPrefix(report, `${report.player}/`) : report));
  const findings = prefixed.flatMap((report) => report.findings);
  return {
    version: 1,
    seconds: Math.max(0, ...reports.map(({ seconds }) => seconds)),
    rtt: mergedSpread(reports.flatMap(({ rtt }) => rtt ?? [])),
    entities: prefixed.flatMap(({ entities }) => entities),
    findings: reports.length > 1 ? findings.sort(bySeverity) : findings,
    unchecked: prefixed.flatMap(({ unchecked }) => unchecked),
    skipped: reports.flatMap(({ skipped }) => skipped),
    warnings: [...new Set(reports.flatMap(({ warnings }) => warnings))],
  };
}

function withPrefix(report: Report, prefix: string): Report {
  return {
    ...report,
    entities: report.entities.map((entity) => ({ ...entity, id: prefix + entity.id })),
    findings: report.findings.map((each) => ({ ...each, entity: each.entity === null ? null : prefix + each.entity })),
    unchecked: report.unchecked.map((each) => ({ ...each, entity: prefix + each.entity })),
  };
}

function mergedSpread(spreads: Spread[]): Spread | null {
  if (spreads.length === 0) return null;
  return {
    min: Math.min(...spreads.map(({ min }) => min)),
    mean: spreads.reduce((sum, { mean }) => sum + mean / spreads.length, 0),
    max: Math.max(...spreads.map(({ max }) => max)),
  };
}
