import { type CheckEvent, SEVERITIES } from "../trace/events.ts";
import { InputError } from "../trace/schema.ts";
import type { Finding } from "./views.ts";

const MAX_CHECKS = 500;
const MAX_FIELDS = 16;

/** The checks that a game or a runtime makes itself, as findings. */
export class OwnChecks {
  private readonly byKey = new Map<string, Finding>();

  add({ t, id, message, severity = "warning", entity, fields = [], tick, fix, site }: CheckEvent): void {
    // The prefix keeps a game from passing its own check off as one of the built-in causes.
    const cause = id.includes(":") ? id : `game:${id}`;
    const key = JSON.stringify([cause, entity]);
    const known = this.byKey.get(key);
    if (!known && this.byKey.size >= MAX_CHECKS)
      throw new InputError(`there are more than ${MAX_CHECKS} different checks`);
    const source = cause.slice(0, cause.indexOf(":"));
    this.byKey.set(key, {
      cause,
      severity: SEVERITIES.find((level) => level === severity || level === known?.severity) ?? severity,
      entity: entity ?? null,
      fields: [...new Set([...(known?.fields ?? []), ...fields])].slice(0, MAX_FIELDS),
      firstTick: known?.firstTick ?? tick ?? null,
      count: (known?.count ?? 0) + 1,
      title: source === "game" ? "The game's own check" : `Reported by ${source}`,
      evidence: message,
      fix: fix ?? known?.fix ?? "See the code that makes this check.",
      span: { from: known?.span.from ?? t, to: t },
      corrections: 0,
      rivals: [],
      site: known?.site ?? site,
    });
  }

  findings(entity: string | undefined): Finding[] {
    return [...this.byKey.values()].filter((finding) => entity === undefined || finding.entity === entity);
  }
}
