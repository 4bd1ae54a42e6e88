import type { AnalysisViews, FieldSummary, Finding, Scope } from "../../analysis/views.ts";
import { formatCount } from "../format/quantity.ts";

export interface VerdictText {
  tone: "info" | "healthy";
  text: string;
}

const NOTE_NAMES = new Map([
  ["outside-event", "outside events"],
  ["lag-spike", "lag spikes"],
]);

export function tallyText(analysis: Pick<AnalysisViews, "totals">, scope: Scope): string {
  const { results, corrections } = analysis.totals(scope);
  return `${corrections} of ${formatCount(results, "result")} corrected`;
}

/** Counts one field name across entities. A tie goes to the field that the analysis ranks higher. */
function mostCorrected(fields: readonly FieldSummary[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { field, corrections } of fields) {
    if (corrections > 0) counts.set(field, (counts.get(field) ?? 0) + corrections);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The verdict when there is no fault or warning to show. */
export function verdictText(
  analysis: Pick<AnalysisViews, "totals" | "fields" | "corrections">,
  scope: Scope,
  notes: readonly Finding[],
): VerdictText {
  const { results, corrections } = analysis.totals(scope);
  if (results === 0) return { tone: "info", text: scope.span ? "No results in this span" : "No results yet" };
  const tally = tallyText(analysis, scope);
  if (corrections === 0) return { tone: "healthy", text: `Healthy: ${tally}` };

  const kinds = new Set(
    notes.flatMap((note) => (note.corrections > 0 ? (NOTE_NAMES.get(note.cause) ?? note.cause) : [])),
  );
  const retained = analysis.corrections(scope);
  const expected = retained.filter((correction) => correction.expected !== undefined).length;
  const accountedFor = kinds.size > 0 || (expected > 0 && expected === retained.length);
  if (expected > 0) kinds.add("expected by the game");
  if (accountedFor) return { tone: "healthy", text: `Healthy: ${tally} (${[...kinds].join(", ")})` };
  // Corrections that nothing accounts for yet are no proof of health.
  const field = mostCorrected(analysis.fields(scope));
  return { tone: "info", text: field ? `${tally}, most in ${field}` : tally };
}
