import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Lab } from "../diagnosis/lab.ts";
import { figure, showBoth } from "../diagnosis/phrases.ts";
import { describeTrigger, rankTriggers, triggersOf } from "../diagnosis/triggers.ts";
import type { Entity } from "../entity.ts";
import { inputValue, numberAt } from "../rows.ts";
import { countWhere, densest, median, quantile, residuals, sum } from "../stats.ts";

interface Rule {
  field: number;
  evidence: string;
  /** What sets it off; undefined where it is wrong whenever the field moves. */
  when?: string;
  /** The server falls short of the client, as it would under a limit. */
  short: boolean;
  /** The largest error that it usually makes. */
  size: number;
}

const MIN_SPANS = 20;
const MIN_MS = 2000;
const MIN_CONTRAST = 28;

class RuleMismatch implements Detector {
  private rule: Rule | undefined;

  constructor(private readonly entity: Entity) {}

  review(lab: Lab): boolean {
    for (const field of lab.suspects()) {
      const wrong = lab.wrongIn(field);
      const found = this.whileMoving(field, lab) ?? this.onTrigger(field, lab);
      if (!found) continue;
      const short = countWhere(wrong, (each) => each.error(field) * each.clientChange(field) < 0) >= 0.7 * wrong.length;
      this.rule = {
        field,
        short,
        size: quantile(
          wrong.map((each) => Math.abs(each.error(field))),
          0.9,
        ),
        ...found,
      };
      return true;
    }
    return false;
  }

  explains(experiment: Experiment): boolean {
    if (!this.rule) return false;
    const { field, when, size } = this.rule;
    if (when !== undefined && triggersOf(this.entity, experiment).includes(when)) return true;
    // A knockback in the same field is larger, and comes alone.
    const usual = !(Math.abs(experiment.error(field)) > 1.5 * size);
    return (when === undefined && usual) || (usual && Boolean(experiment.before?.claimants.includes(this)));
  }

  retract(): void {
    this.rule = undefined;
  }

  finding(): Draft | undefined {
    if (!this.rule) return undefined;
    const name = this.entity.table.nameOf(this.rule.field);
    return {
      title: "The two ends run different rules",
      fields: [this.rule.field],
      evidence: this.rule.evidence,
      rivals: this.rule.short
        ? [
            {
              cause: "server-clamp",
              test: "Make the move stronger on both ends. Under a limit, the server's values stay as they are.",
            },
          ]
        : [],
      fix: `Compare the code and constants that set ${name} on both ends, and share one step function between them. Check that both run the same build, at the same dt.`,
    };
  }

  private whileMoving(field: number, { trials }: Lab): Pick<Rule, "evidence"> | undefined {
    const moving = trials.filter((each) => each.clientMoves(field) && Number.isFinite(each.error(field)));
    const corrected = countWhere(moving, ({ open }) => open.includes(field));
    const { comparer, rounding, table } = this.entity;
    // Under a declared tolerance a small error builds up unseen, and is only corrected now and then.
    const off = moving.filter((each) =>
      comparer.isDeclared(field)
        ? Math.abs(each.error(field)) > rounding.allowance(field, each.error(field), each.steps.length)
        : each.open.includes(field),
    );
    const lasted = (off.at(-1)?.t ?? 0) - (off[0]?.t ?? 0);
    if (corrected < MIN_SPANS / 2 || off.length < Math.max(MIN_SPANS, 0.4 * moving.length) || lasted < MIN_MS)
      return undefined;
    const name = table.nameOf(field);
    const proportion = this.describeProportion(field, off);
    if (proportion)
      return { evidence: `${proportion}, in ${off.length} of the ${moving.length} results in which it moved.` };
    if (!this.isRepeatable(field, off)) return undefined;
    return {
      evidence: `From the same state and inputs, ${name} ended differently in ${off.length} of the ${moving.length} results in which it moved, by an amount that the client's own motion predicts. ${this.example(field, off)}`,
    };
  }

  private onTrigger(field: number, lab: Lab): Pick<Rule, "evidence" | "when"> | undefined {
    // An action that comes to nothing, such as a dash into a wall, cannot show how strong it is.
    const everyWrong = lab.wrongIn(field);
    const moves = (each: Experiment): boolean => each.clientMoves(field);
    const onlyMoving = countWhere(everyWrong, moves) >= 0.8 * everyWrong.length;
    const [trials, wrong] = onlyMoving
      ? [lab.trials.filter(moves), everyWrong.filter(moves)]
      : [lab.trials, everyWrong];
    const trigger = rankTriggers(this.entity, trials, wrong).find(
      ({ hits, marked, contrast }) => contrast >= MIN_CONTRAST && hits >= 0.65 * marked,
    );
    if (!trigger) return undefined;
    const hits = wrong.filter((each) => each.triggers?.includes(trigger.when));
    // Noise, too, comes only while the field moves.
    if (trigger.marked > 0.25 * trials.length && hits.length >= MIN_SPANS && !this.isRepeatable(field, hits))
      return undefined;
    const proportion = this.describeProportion(field, hits);
    const evidence = `${this.entity.table.nameOf(field)} was corrected ${describeTrigger(trigger)}. ${proportion ? `${proportion}.` : this.example(field, hits)}`;
    return { evidence, when: trigger.when };
  }

  /** The simplest statement of the difference that holds for most of these spans, if there is one. */
  private describeProportion(field: number, spans: Experiment[]): string | undefined {
    const name = this.entity.table.nameOf(field);
    const usual = (valueOf: (each: Experiment) => number): number | undefined => {
      const alike = densest(
        spans,
        (each) => valueOf(each) || NaN,
        (value) => 0.2 * Math.abs(value),
      );
      return alike.length >= 0.6 * spans.length ? median(alike.map(valueOf)) : undefined;
    };
    const gain = usual((each) => each.error(field) / each.clientChange(field));
    const scale = usual((each) => each.error(field) / each.predicted(field));
    const times = (excess: number): string =>
      figure(1 + excess, Math.max(3, 2 - Math.floor(Math.log10(Math.abs(excess)))));
    if (gain !== undefined) return `The server's ${name} changes ${times(gain)} times as much as the client's`;
    if (scale !== undefined) return `The server's ${name} is ${times(scale)} times the client's`;
    const perTick = usual((each) => each.error(field) / each.steps.length);
    const once = usual((each) => each.error(field));
    const amount = once ?? perTick;
    if (amount === undefined) return undefined;
    return `The server's ${name} ends ${figure(Math.abs(amount))} ${amount > 0 ? "higher" : "lower"} than the client's${once === undefined ? " for each tick" : ""}`;
  }

  /** Whether the error can be told from what the client did, as a different rule's can and noise's cannot. */
  private isRepeatable(field: number, spans: Experiment[]): boolean {
    const sample = spans.slice(-150).filter((each) => Number.isFinite(each.error(field)));
    const source = this.entity.integrations.of(field)?.source ?? field;
    const total =
      (read: (each: Experiment, index: number) => number): ((each: Experiment) => number) =>
      (each) =>
        sum(each.steps.map((_step, index) => read(each, index) || 0));
    const inputs = sample[0]?.input(0)?.fields.slice(0, Math.min(6, sample.length / 10)) ?? [];
    const features = [
      total((each, index) => each.stepChange(index, field)),
      total((each, index) => numberAt(each.stateBefore(index), source)),
      total((each, index) => Math.sign(numberAt(each.stateBefore(index), source))),
      total(() => 1),
      ...inputs.map((name) => total((each, index) => Number(inputValue(each.input(index), name)))),
    ];
    // Collisions and abilities follow other rules, so the worst-fitting spans are set aside, twice.
    let kept = sample;
    for (let round = 0; ; round++) {
      const errors = kept.map((each) => each.error(field));
      const misses = residuals(
        errors,
        features.map((feature) => kept.map(feature)),
      ).map(Math.abs);
      if (round === 2) return median(misses) < 0.25 * median(errors.map(Math.abs));
      const worst = quantile(misses, 0.85);
      kept = kept.filter((_each, index) => (misses[index] as number) <= worst);
    }
  }

  private example(field: number, spans: Experiment[]): string {
    const { tick, result } = spans[0] as Experiment;
    const [predicted, server] = showBoth(result.predicted[field], result.state[field]);
    return `At tick ${tick} the client had ${predicted} and the server ${server}.`;
  }
}

export const ruleMismatch: Cause = {
  id: "rule-mismatch",
  severity: "fault",
  inferred: true,
  watch: (entity) => new RuleMismatch(entity),
};
