import type { ExpectEvent } from "../../trace/events.ts";
import type { Entity } from "../entity.ts";
import { covers } from "../rows.ts";
import type { Experiment } from "./experiment.ts";

/** The news of a respawn and the state that shows it can come in either order. */
const SLACK_MS = 250;
const MAX_OPEN = 32;

/** Takes the blame off corrections that the game has said are no bug. */
export class Expectations {
  private open: (ExpectEvent & { until: number })[] = [];
  private recent: Experiment[] = [];

  constructor(private readonly entity: Entity) {}

  /** True if it excused a correction that had already come. */
  add(event: ExpectEvent): boolean {
    const until = event.t + SLACK_MS + (this.entity.surroundings.roundTrip ?? SLACK_MS);
    this.open = [...this.open.filter((other) => other.until >= event.t).slice(-MAX_OPEN), { ...event, until }];
    const earlier = this.recent.filter(({ t }) => event.t - t <= SLACK_MS);
    for (const experiment of earlier) this.excuse(experiment, event);
    return earlier.length > 0;
  }

  isOpen(t: number): boolean {
    return this.open.some(({ until }) => t <= until);
  }

  apply(experiment: Experiment): void {
    const { t, result } = experiment;
    if (result.wrong.length === 0) return;
    this.recent = [...this.recent.filter((other) => t - other.t <= SLACK_MS).slice(-MAX_OPEN), experiment];
    if (result.expected !== undefined) this.excuse(experiment, { reason: result.expected });
    if (this.entity.options.policy === "soft") this.excuse(experiment, { reason: "soft policy" });
    if (experiment.blamed.length === 0) result.expected ??= "server-owned";
    for (const expectation of this.open) if (t <= expectation.until) this.excuse(experiment, expectation);
  }

  private excuse(experiment: Experiment, { reason, fields }: Pick<ExpectEvent, "reason" | "fields">): void {
    const { table } = this.entity;
    const blamed = fields
      ? experiment.blamed.filter((field) => !fields.some((path) => covers(path, table.nameOf(field))))
      : [];
    experiment.open = experiment.blamed = blamed;
    if (blamed.length === 0) experiment.result.expected ??= reason;
  }
}
