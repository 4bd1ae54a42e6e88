import { SEVERITIES } from "../../trace/events.ts";
import { CAUSES } from "../causes/index.ts";
import type { Finding } from "../views.ts";

const ORDER = new Map(CAUSES.map(({ id }, index) => [id, index]));

/** By severity, then in the order of diagnosis: a misaligned rewind must be fixed before a rule can be judged. */
export function byImportance(a: Finding, b: Finding): number {
  return (
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    (ORDER.get(a.cause) ?? ORDER.size) - (ORDER.get(b.cause) ?? ORDER.size) ||
    a.span.from - b.span.from
  );
}
