import type { CommandEvent } from "../../trace/events.ts";
import { LIMITS } from "../../trace/limits.ts";
import { InputError } from "../../trace/schema.ts";
import { listed } from "../diagnosis/phrases.ts";
import { increment } from "../stats.ts";
import type { CommandSummary, Finding, Span } from "../views.ts";

interface Outcomes extends Omit<CommandSummary, "reasons"> {
  reasons: Map<string, number>;
  undoneSpan: Span | undefined;
}

const MAX_REASONS = 16;
const MIN_UNDONE = 4;

/** What became of the client's commands. */
export class Commands {
  private readonly byName = new Map<string, Outcomes>();

  add({ t, name, outcome, reason }: CommandEvent): void {
    const outcomes = this.byName.get(name) ?? {
      name,
      accepted: 0,
      refused: 0,
      undone: 0,
      reasons: new Map(),
      undoneSpan: undefined,
    };
    if (!this.byName.has(name) && this.byName.size >= LIMITS.readings)
      throw new InputError(`there are more than ${LIMITS.readings} different commands`);
    this.byName.set(name, outcomes);
    outcomes[outcome]++;
    if (outcome === "undone") outcomes.undoneSpan = { from: outcomes.undoneSpan?.from ?? t, to: t };
    if (reason !== undefined && outcome !== "accepted") {
      increment(
        outcomes.reasons,
        outcomes.reasons.has(reason) || outcomes.reasons.size < MAX_REASONS ? reason : "other",
      );
    }
  }

  summaries(): CommandSummary[] {
    return [...this.byName.values()].map(({ name, accepted, refused, undone, reasons }) => ({
      name,
      accepted,
      refused,
      undone,
      reasons: [...reasons].map(([reason, count]) => ({ reason, count })).sort((a, b) => b.count - a.count),
    }));
  }

  /** A refusal that the client did not predict past is only the game's rules at work. */
  findings(): Finding[] {
    const usuallyUndone = [...this.byName.values()].filter(
      ({ accepted, undone }) => undone >= Math.max(MIN_UNDONE, accepted),
    );
    if (usuallyUndone.length === 0) return [];
    const describe = ({ name, accepted, undone, reasons }: Outcomes): string =>
      `${name} was predicted and then undone in ${undone} of ${accepted + undone} tries${reasons.size > 0 ? ` (${listed([...reasons.keys()])})` : ""}.`;
    const spans = usuallyUndone.flatMap(({ undoneSpan }) => undoneSpan ?? []);
    return [
      {
        cause: "command-undone",
        severity: "warning",
        entity: null,
        fields: [],
        firstTick: null,
        count: usuallyUndone.reduce((total, { undone }) => total + undone, 0),
        title: "An action shows, then undoes itself",
        evidence: usuallyUndone.slice(0, 3).map(describe).join(" "),
        fix: "The server's rule reads something that the client lacks. Send it to the client, or wait for the server before showing the action.",
        span: { from: Math.min(...spans.map(({ from }) => from)), to: Math.max(...spans.map(({ to }) => to)) },
        corrections: 0,
        rivals: [],
      },
    ];
  }
}
