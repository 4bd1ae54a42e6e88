import type { AnalysisViews, Correction, FieldSummary, Finding, Scope } from "../../analysis/views.ts";
import { formatCount } from "../format/quantity.ts";
import { reportsLess } from "./evidence.ts";

export interface VerdictText {
  tone: "info" | "healthy";
  text: string;
}

const NOTE_NAMES = new Map([
  ["outside-event", "outside events"],
  ["lag-spike", "lag spikes"],
]);

/** Reported corrections are counted apart, since they are no share of the results. */
export function tallyText(analysis: AnalysisViews, scope: Scope): string {
  const { results, corrections, reported } = analysis.totals(scope);
  if (results > 0) {
    const share = `${corrections - reported} of ${formatCount(results, "result")} corrected`;
    return reported > 0 ? `${share}, ${formatCount(reported, "correction")} reported` : share;
  }
  if (corrections > 0) return `${formatCount(corrections, "correction")} reported`;
  if (reportsLess(analysis, scope.entity)) return "No corrections reported";
  return scope.span ? "No results in this span" : "No results yet";
}

/** Counts one field name across entities. A tie goes to the field that the analysis ranks higher. */
function mostCorrected(fields: readonly FieldSummary[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { field, corrections } of fields) {
    if (corrections > 0) counts.set(field, (counts.get(field) ?? 0) + corrections);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** What a runtime only reports has been through none of the checks for faults, so only the game's word clears it. */
function areReportsExpected(reported: number, retained: readonly Correction[], notes: readonly Finding[]): boolean {
  const listed = retained.filter(({ details }) => details !== undefined);
  if (listed.some(({ expected }) => expected === undefined)) return false;
  // A note goes on counting those whose detail has been let go, and leaves out those known only as a rate.
  const noted = notes.reduce((sum, note) => sum + (note.cause === "outside-event" ? note.corrections : 0), 0);
  return listed.length >= reported || (listed.length > 0 && noted >= reported);
}

/** The verdict when there is no fault or warning to show. */
export function verdictText(analysis: AnalysisViews, scope: Scope, notes: readonly Finding[]): VerdictText {
  const { results, corrections, reported } = analysis.totals(scope);
  const tally = tallyText(analysis, scope);
  if (corrections === 0)
    return results > 0 ? { tone: "healthy", text: `Healthy: ${tally}` } : { tone: "info", text: tally };

  const kinds = new Set(
    notes.flatMap((note) => (note.corrections > 0 ? (NOTE_NAMES.get(note.cause) ?? note.cause) : [])),
  );
  const retained = analysis.corrections(scope);
  const expected = retained.filter((correction) => correction.expected !== undefined).length;
  const accountedFor = kinds.size > 0 || (expected > 0 && expected === retained.length);
  if (expected > 0) kinds.add("expected by the game");
  if (accountedFor && results > 0 && areReportsExpected(reported, retained, notes))
    return { tone: "healthy", text: `Healthy: ${tally} (${[...kinds].join(", ")})` };
  // Corrections that nothing accounts for yet are no proof of health.
  const field = mostCorrected(analysis.fields(scope));
  return { tone: "info", text: field ? `${tally}, most in ${field}` : tally };
}
