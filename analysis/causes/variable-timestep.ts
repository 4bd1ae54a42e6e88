import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Lab } from "../diagnosis/lab.ts";
import { figure } from "../diagnosis/phrases.ts";
import type { Rerun } from "../diagnosis/reruns.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";
import { inputValue, numberAt } from "../rows.ts";
import { correlation, median, quantile, sum } from "../stats.ts";

const MIN_SPANS = 15;
const RECENT_STEPS = 90;
const MAX_FIELDS = 24;
/** A server with a fixed step is steadier than this. Two fields that merely turn together are not. */
const MAX_SERVER_SPREAD = 0.06;

/** Whether the values of an input's field tell the server how long the step was. */
function isFrameTime(values: number[], gaps: number[]): boolean {
  const r = correlation(gaps, values);
  if (r > 0.9) return true;
  // A step that runs late in its frame spoils the correlation, but the times still add up, in ms or in seconds.
  const addsUp = [1, 1000].some((unit) => Math.abs((unit * sum(values)) / sum(gaps) - 1) < 0.15);
  return addsUp && new Set(values).size > 1 && r > 0.3;
}

class VariableTimestep implements Detector {
  private evidence: string | undefined;
  private readonly replays = new Sightings();
  /** Live steps, each with the time since the one before. */
  private readonly recent: { step: Step; gap: number }[] = [];
  private liveSteps = 0;
  private lastLiveAt = NaN;
  private confirmedAt = -Infinity;
  private reported = false;

  constructor(private readonly entity: Entity) {}

  onStep(step: Step): void {
    if (step.replay) return;
    this.reported ||= step.dt !== undefined;
    this.recent[this.liveSteps++ % RECENT_STEPS] = { step, gap: step.t - this.lastLiveAt };
    this.lastLiveAt = step.t;
  }

  onRerun({ step, earlier, differing }: Rerun): void {
    if (differing.length > 0 && step.dt !== earlier.dt) this.replays.add(step, differing);
  }

  review(lab: Lab): boolean {
    const evidence = this.errorFollowsDt(lab) ?? this.motionFollowsClock(lab) ?? this.errorFollowsPace(lab);
    if (!evidence) return false;
    this.evidence = evidence;
    this.confirmedAt = Math.max(this.confirmedAt, lab.open.at(-1)?.t ?? 0);
    return true;
  }

  explains({ t, steps }: Experiment): boolean {
    if (!this.evidence) return false;
    const usual = this.recent[0]?.step.dt;
    return t < this.confirmedAt + 3000 || steps.some(({ dt }) => dt !== usual);
  }

  retract(): void {
    this.evidence = undefined;
  }

  finding(): Draft | undefined {
    const title = "The client steps by frame time";
    const fix =
      "Step by a fixed dt from an accumulator and interpolate the drawing, or send each input's dt and have the server use it.";
    if (this.evidence) return { title, fix, evidence: this.evidence };
    if (this.replays.count < MIN_SPANS) return undefined;
    const evidence = `${this.replays.count} replays ran with another dt than the live step of the same tick, and ended elsewhere.`;
    return { title, fix, evidence, seen: this.replays, fields: this.replays.usualFields() };
  }

  unchecked(): ReturnType<NonNullable<Detector["unchecked"]>> {
    if (this.reported || this.evidence) return undefined;
    return {
      causes: ["variable-timestep"],
      reason: "The steps have no dt, so only a clear case can be inferred. Pass { dt } to step.",
    };
  }

  private errorFollowsDt(lab: Lab): string | undefined {
    const meanDt = ({ steps }: Experiment): number => sum(steps.map(({ dt }) => dt ?? NaN)) / steps.length;
    if (lab.wrong.length < MIN_SPANS || new Set(lab.wrong.map(({ steps }) => steps[0]?.dt)).size < 2) return undefined;
    for (const field of new Set(lab.wrong.slice(-50).flatMap(({ open }) => open))) {
      const spans = lab.wrongIn(field).filter((each) => each.clientChange(field));
      const lead = spans.map((each) => -each.error(field) / each.clientChange(field));
      // Collisions and switches give wild ratios, which say nothing about dt.
      const [low, high] = [quantile(lead, 0.15), quantile(lead, 0.85)];
      const dts = spans.map(meanDt);
      const r = correlation(
        dts.map((dt) => -1 / dt),
        lead.map((value) => Math.min(high, Math.max(low, value))),
      );
      if (spans.length < MIN_SPANS || !(r > 0.6) || r * Math.sqrt(spans.length) < 4) continue;
      const all = spans.flatMap(({ steps }) => steps.map(({ dt = 0 }) => dt * 1000));
      return (
        `dt varies from ${figure(quantile(all, 0))} to ${figure(quantile(all, 1))} ms, and the error in ${this.entity.table.nameOf(field)} ` +
        `follows it (correlation ${figure(r, 2)} over ${spans.length} results): the longer the step, the further the client runs ahead.`
      );
    }
    return undefined;
  }

  /** With no dt reported, a position's change over its velocity is the dt that the step used. */
  private errorFollowsPace(lab: Lab): string | undefined {
    if (this.reported || lab.wrong.length < Math.max(2 * MIN_SPANS, 0.4 * lab.trials.length)) return undefined;
    const { integrations, table } = this.entity;
    const sample = lab.wrong.slice(-100);
    for (const field of new Set(sample.flatMap(({ open }) => open).slice(0, 200))) {
      for (let source = 0; source < Math.min(MAX_FIELDS, table.names.length) && !integrations.of(field); source++) {
        const spans = sample
          .map((each) => {
            const speeds = sum(each.steps.map(({ state }) => numberAt(state, source)));
            return { dt: each.clientChange(field) / speeds, serverDt: each.serverChange(field) / speeds };
          })
          .filter(({ dt }) => dt > 0 && dt < Infinity);
        const spread = (read: (span: (typeof spans)[number]) => number): number =>
          quantile(spans.map(read), 0.75) / quantile(spans.map(read), 0.25) - 1;
        const [client, server] = [spread(({ dt }) => dt), spread(({ serverDt }) => serverDt)];
        if (
          source === field ||
          spans.length < 2 * MIN_SPANS ||
          !(client > 0.02 && client < 1 && server >= 0 && server < Math.min(client / 3, MAX_SERVER_SPREAD))
        )
          continue;
        return (
          `The client moves ${table.nameOf(field)} by ${table.nameOf(source)} times a step that varies by ${figure(100 * client, 2)}%, ` +
          `where the server's varies by ${figure(100 * server, 2)}%, over ${spans.length} results.`
        );
      }
    }
    return undefined;
  }

  /** A step can take a frame time from elsewhere and report a fixed one. Its motion then follows the clock. */
  private motionFollowsClock(lab: Lab): string | undefined {
    if (
      lab.open.length < Math.max(MIN_SPANS, 0.4 * lab.all.length) ||
      new Set(this.recent.map(({ step }) => step.dt)).size > 1
    )
      return undefined;
    const timed = this.recent.filter(({ step, gap }) => step.before && gap > 1);
    const gaps = timed.map(({ gap }) => gap);
    const valuesOf = (name: string): number[] => timed.map(({ step }) => Number(inputValue(step.input, name)));
    if (timed[0]?.step.input?.fields.some((name) => isFrameTime(valuesOf(name), gaps))) return undefined;
    const width = Math.min(MAX_FIELDS, this.entity.table.names.length);
    for (const field of new Set(
      lab.open
        .slice(-20)
        .flatMap(({ open }) => open)
        .slice(0, 200),
    )) {
      for (let source = -1; source < width; source++) {
        const paces = timed
          .map(({ step: { before, state }, gap }) => {
            const change = numberAt(state, field) - numberAt(before, field);
            return { gap, pace: Math.abs(source < 0 ? change : change / numberAt(state, source)) };
          })
          .filter(({ pace }) => pace > 0 && pace < Infinity);
        const usual = median(paces.map(({ gap, pace }) => pace / gap));
        const fitting = paces.filter(({ gap, pace }) => Math.abs(pace / gap / usual - 1) < 0.1);
        if (fitting.length < Math.max(20, 0.6 * paces.length)) continue;
        const r = correlation(
          fitting.map(({ gap }) => gap),
          fitting.map(({ pace }) => pace),
        );
        if (!(r > 0.9)) continue;
        return (
          `Steps come ${figure(quantile(gaps, 0.02))} to ${figure(quantile(gaps, 0.98))} ms apart, and how far each moves ${this.entity.table.nameOf(field)} ` +
          `follows that time (correlation ${figure(r, 2)} over ${fitting.length} steps), which the server knows nothing of.`
        );
      }
    }
    return undefined;
  }
}

export const variableTimestep: Cause = {
  id: "variable-timestep",
  severity: "fault",
  watch: (entity) => new VariableTimestep(entity),
};
