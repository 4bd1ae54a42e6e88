import { CAUSES } from "../../analysis/causes/index.ts";
import type { AnalysisViews, Finding, Totals } from "../../analysis/views.ts";
import { InputError } from "../../trace/schema.ts";

export interface PlayerProgress {
  analysis: Pick<AnalysisViews, "findings" | "totals">;
  scriptReturned: boolean;
}

export interface StopCondition {
  text: string;
  holds(players: PlayerProgress[]): boolean;
}

export const UNTIL_FORMS = "fault, finding, finding=CAUSE, corrections>=N, snaps>=N, results>=N or script";

/** These are about no one entity, so they are not among the causes that watch one. */
const SHARED_CAUSES = ["command-undone", "interpolation-gap"];

export function parseUntil(text: string): StopCondition {
  return { text, holds: testFor(text.replaceAll(" ", "")) };
}

function testFor(text: string): StopCondition["holds"] {
  if (text === "script") return (players) => players.every(({ scriptReturned }) => scriptReturned);
  if (text === "fault") return anyFinding(({ severity }) => severity === "fault");
  if (text === "finding") return anyFinding(() => true);
  const [, wanted] = /^finding=(.+)$/.exec(text) ?? [];
  if (wanted !== undefined) {
    checkCause(wanted);
    return anyFinding(({ cause }) => cause === wanted);
  }
  const [, count, least] = /^(corrections|snaps|results)>=([1-9]\d*)$/.exec(text) ?? [];
  if (count === undefined) throw new InputError(`--until is ${UNTIL_FORMS} (in quotes, if it has a >), not "${text}".`);
  const reached = ({ analysis }: PlayerProgress): boolean =>
    analysis.totals({})[count as keyof Totals] >= Number(least);
  // One player's trouble is enough to stop for, but each must have been watched for long enough.
  return (players) => (count === "results" ? players.every(reached) : players.some(reached));
}

function anyFinding(matches: (finding: Finding) => boolean): StopCondition["holds"] {
  return (players) => players.some(({ analysis }) => analysis.findings({}).some(matches));
}

/** A misspelt cause would never come. A game's and a runtime's own have a prefix, and cannot be known. */
function checkCause(cause: string): void {
  const known = [...CAUSES.map(({ id }) => id), ...SHARED_CAUSES];
  if (cause.includes(":") || known.includes(cause)) return;
  throw new InputError(`--until knows no cause "${cause}". The causes are ${known.toSorted().join(", ")}.`);
}
