import type { AnalysisViews, FieldSummary, Scope } from "../../analysis/views.ts";
import { formatCount } from "../format/quantity.ts";

export interface VerdictText {
  tone: "info" | "healthy" | "warning";
  text: string;
}

/** Counts one field name across entities. A tie goes to the field that the analysis ranks higher. */
function mostCorrected(fields: readonly FieldSummary[]): string | undefined {
  const counts = new Map<string, number>();
  for (const { field, corrections } of fields) {
    if (corrections > 0) counts.set(field, (counts.get(field) ?? 0) + corrections);
  }
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}

export function verdictText(analysis: Pick<AnalysisViews, "totals" | "fields">, scope: Scope): VerdictText {
  const { results, corrections } = analysis.totals(scope);
  if (results === 0) return { tone: "info", text: scope.span ? "No results in this span" : "No results yet" };
  const tally = `${corrections} of ${formatCount(results, "result")} corrected`;
  if (corrections === 0) return { tone: "healthy", text: `Healthy: ${tally}` };
  const field = mostCorrected(analysis.fields(scope));
  return { tone: "warning", text: field ? `${tally}, most in ${field}` : tally };
}
