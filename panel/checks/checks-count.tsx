import type { ReactNode } from "react";
import { SEVERITIES } from "../../trace/events.ts";
import { formatCount } from "../format/quantity.ts";
import { useFindingGroups } from "../store.ts";
import { isProblem } from "./findings.ts";

/** Symptoms are not counted: one bug is one problem. */
export function ChecksCount(): ReactNode {
  const problems = useFindingGroups().filter(isProblem);
  if (problems.length === 0) return null;
  const severity = problems.some(({ finding }) => finding.severity === "fault") ? "fault" : "warning";
  return (
    <span className={`tab-count ${severity}`} title="Faults and warnings">
      {problems.length > 99 ? "99+" : problems.length}
    </span>
  );
}

export function ChecksTally(): ReactNode {
  const groups = useFindingGroups();
  const counts = SEVERITIES.flatMap((severity) => {
    const { length } = groups.filter(({ finding }) => finding.severity === severity);
    return length > 0 ? formatCount(length, severity) : [];
  });
  return <span className="checks-tally truncated subtle">{counts.join(", ")}</span>;
}
