import { SEVERITIES } from "../../trace/events.ts";
import { findingKey, isProblem, type FindingGroup } from "./findings.ts";

const OPEN_AT_FIRST = 3;

/** Settled when a finding is first listed. The analysis's own ranking moves with every count. */
export type Places = ReadonlyMap<string, { rank: number; startsOpen: boolean }>;

/** Gives the same map back when no finding is new. */
export function placeNewcomers(places: Places, groups: readonly FindingGroup[]): Places {
  if (groups.every(({ finding }) => places.has(findingKey(finding)))) return places;
  const next = new Map(places);
  for (const [index, group] of groups.entries()) {
    const key = findingKey(group.finding);
    if (!next.has(key)) next.set(key, { rank: next.size, startsOpen: isProblem(group) && index < OPEN_AT_FIRST });
  }
  return next;
}

export function inSteadyOrder(places: Places, groups: readonly FindingGroup[]): FindingGroup[] {
  return groups
    .map((group) => ({
      group,
      severity: SEVERITIES.indexOf(group.finding.severity),
      rank: places.get(findingKey(group.finding))?.rank ?? places.size,
    }))
    .sort((a, b) => a.severity - b.severity || a.rank - b.rank)
    .map(({ group }) => group);
}
