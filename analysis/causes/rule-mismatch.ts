import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { fitErrors } from "../diagnosis/fit.ts";
import { type Lab, outlastsShoves } from "../diagnosis/lab.ts";
import { figure, showBoth } from "../diagnosis/phrases.ts";
import { describeTrigger, rankTriggers, triggersOf } from "../diagnosis/triggers.ts";
import type { Entity } from "../entity.ts";
import { countWhere, densest, median, quantile } from "../stats.ts";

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
const MIN_CONTRAST = 28;

/** A ratio, at enough digits to show how far it is from 1. */
function times(excess: number): string {
  return figure(1 + excess, Math.min(9, Math.max(3, 2 - Math.floor(Math.log10(Math.abs(excess))))));
}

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
    const { before, open } = experiment;
    if (before?.claimants.includes(this)) return usual || when === undefined;
    return (
      when === undefined &&
      usual &&
      (experiment.steps.length === 0 || experiment.clientMoves(field) || !open.includes(field))
    );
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

    if (corrected < MIN_SPANS / 2 || off.length < Math.max(MIN_SPANS, 0.4 * moving.length) || !outlastsShoves(off))
      return undefined;
    const name = table.nameOf(field);
    const proportion = this.describeProportion(field, off);
    if (proportion)
      return { evidence: `${proportion}, in ${off.length} of the ${moving.length} results in which it moved.` };
    const fit = fitErrors(this.entity, field, off);
    if (!fit) return undefined;
    const often = `in ${off.length} of the ${moving.length} results in which it moved`;
    if (fit.gain !== undefined)
      return {
        evidence: `Drag aside, the server's ${name} changes ${times(fit.gain)} times as much as the client's, ${often}.`,
      };
    return {
      evidence: `${this.example(field, off)} From the same state and inputs, it ended differently ${often}, by an amount that the client's own motion predicts.`,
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
      ({ hits, marked, otherHits, contrast }) =>
        contrast >= MIN_CONTRAST && hits >= (hits >= otherHits ? 0.65 : 0.85) * marked,
    );
    if (!trigger) return undefined;
    const hits = wrong.filter((each) => each.triggers?.includes(trigger.when));
    // Noise, too, comes only while the field moves.
    if (trigger.marked > 0.25 * trials.length && hits.length >= MIN_SPANS && !fitErrors(this.entity, field, hits))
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

    // A gain of -1 only says that the server held still while the client moved.
    if (gain !== undefined && Math.abs(gain + 1) > 0.01)
      return `The server's ${name} changes ${times(gain)} times as much as the client's`;
    if (scale !== undefined) return `The server's ${name} is ${times(scale)} times the client's`;
    const perTick = usual((each) => each.error(field) / each.steps.length);
    const once = usual((each) => each.error(field));
    const amount = once ?? perTick;
    if (amount === undefined) return undefined;
    return `The server's ${name} ends ${figure(Math.abs(amount))} ${amount > 0 ? "higher" : "lower"} than the client's${once === undefined ? " for each tick" : ""}`;
  }

  private example(field: number, spans: Experiment[]): string {
    const { tick, result } = spans[0] as Experiment;
    const [predicted, server] = showBoth(result.predicted[field], result.state[field]);
    return `At tick ${tick} the client had ${this.entity.table.nameOf(field)} at ${predicted} and the server at ${server}.`;
  }
}

export const ruleMismatch: Cause = {
  id: "rule-mismatch",
  severity: "fault",
  inferred: true,
  watch: (entity) => new RuleMismatch(entity),
};
