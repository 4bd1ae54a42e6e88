import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import { type Experiment, REACH } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { counted, figure } from "../diagnosis/phrases.ts";
import type { Entity } from "../entity.ts";
import { inputValue, same, sameInput } from "../rows.ts";
import { contrast, correlation, countWhere, maxBy } from "../stats.ts";

interface Fit {
  /** The state includes this many inputs more than the ack says. */
  offset: number;
  score: number;
  evidence: string;
}

const OFFSETS = Array.from({ length: REACH }, (_, index) => [-index - 1, index + 1]).flat();
const MIN_EPISODES = 6;
const MAX_INPUT_FIELDS = 12;

/** Whether the span's inputs, or one field of them, would differ if shifted. */
function isMarked(experiment: Experiment, offset: number, name?: string): boolean {
  return experiment.steps.some((_step, index) => {
    const [own, shifted] = [experiment.input(index), experiment.input(index + offset)];
    return name === undefined
      ? !sameInput(own, shifted)
      : own && shifted && !same(inputValue(own, name), inputValue(shifted, name));
  });
}

function spoilsReleases(trials: readonly Experiment[], offset: number, name: string): boolean {
  const releases = trials.filter(
    (each) =>
      inputValue(each.input(-1), name) &&
      inputValue(each.input(Math.min(0, offset)), name) &&
      !inputValue(each.input(each.steps.length - 1 + Math.max(0, offset)), name),
  );
  return countWhere(releases, ({ open }) => open.length > 0) >= Math.max(3, 0.75 * releases.length);
}

/** A client that rewinds to a mislabelled state runs the right number of inputs, but not the same ones as the server. */
class AckOffset implements Detector {
  private fit: Fit | undefined;

  constructor(private readonly entity: Entity) {}

  review(lab: Lab): boolean {
    if (lab.wrong.length < MIN_EPISODES) return false;
    const names = lab.wrong[0]?.input(0)?.fields.slice(0, MAX_INPUT_FIELDS) ?? [];
    const fits = OFFSETS.flatMap((offset) =>
      [this.byChanges(lab, offset, names) ?? [], this.byAnalogue(lab, offset, names) ?? []].flat(),
    );
    const best = maxBy(fits, ({ score }) => score);
    this.fit = best ?? this.fit;
    return best !== undefined;
  }

  explains(experiment: Experiment): boolean {
    const offset = this.fit?.offset;
    if (offset === undefined) return false;
    const unknownInputs = !experiment.input(experiment.steps.length - 1 + offset);
    return unknownInputs || isMarked(experiment, offset) || experiment.neighbour === offset;
  }

  retract(): void {
    this.fit = undefined;
  }

  finding(): Draft | undefined {
    if (!this.fit) return undefined;
    const { offset, evidence } = this.fit;
    const ticks = counted(Math.abs(offset), "tick");
    return {
      title: `The ack is ${ticks} ${offset > 0 ? "behind" : "ahead of"} the state sent with it`,
      evidence: `${evidence} The state sent with ack n is the one after input n ${offset > 0 ? "+" : "-"} ${Math.abs(offset)}. A wrong tick passed to server() looks the same.`,
      fix: "Send, with each state, the number of the last input that it includes: take the snapshot after the step, and acknowledge an input when it is applied, not when it is received.",
    };
  }

  private byChanges(lab: Lab, offset: number, names: readonly string[]): Fit | undefined {
    const { trials, wrong } = lab;
    const marks = (each: Experiment): boolean => isMarked(each, offset);
    const hits = wrong.filter(marks);
    if (hits.length < 0.85 * wrong.length || episodesOf(hits) < MIN_EPISODES) return undefined;
    const marked = countWhere(trials, marks);
    const [otherHits, others] = [wrong.length - hits.length, trials.length - marked];
    const score = contrast(hits.length, marked, otherHits, others);
    // Some changes do nothing, such as a jump in the air. But a wrong rule for one action spoils its presses only.
    const spoiltShares = names.flatMap((name) => {
      const changes = trials.filter((each) => isMarked(each, offset, name));
      return changes.length >= MIN_EPISODES ? countWhere(changes, ({ open }) => open.length > 0) / changes.length : [];
    });
    const [most = 0, next = 1] = spoiltShares.sort((a, b) => b - a);
    const everyChange =
      most >= 0.75 &&
      (next >= 0.4 || hits.length >= 0.5 * marked || names.some((name) => spoilsReleases(trials, offset, name)));
    // Where nearly every span holds a change, being right in the few others may only mean being at rest.
    const field = lab.suspects()[0] ?? 0;
    const rightOnTheMove = countWhere(trials, (each) => each.blamed.length === 0 && each.clientMoves(field));
    if (score < 35 || !everyChange || (marked > others && rightOnTheMove < MIN_EPISODES)) return undefined;
    const evidence = `${hits.length} of the ${marked} results whose inputs would differ if shifted by ${counted(Math.abs(offset), "tick")} were corrected, against ${otherHits} of the other ${others}.`;
    return { offset, score, evidence };
  }

  /** With an input that changes in every tick, the error is in proportion to what the shift adds to the span's inputs. */
  private byAnalogue(lab: Lab, offset: number, names: readonly string[]): Fit | undefined {
    if (lab.wrong.length < Math.max(30, 0.4 * lab.trials.length)) return undefined;
    const fits = names.flatMap((name) => {
      const added = lab.trials.map((each) =>
        each.steps.reduce(
          (total, _step, index) =>
            total +
              Number(inputValue(each.input(index + offset), name)) -
              Number(inputValue(each.input(index), name)) || total,
          0,
        ),
      );
      if (new Set(added).size < 20) return [];
      const sent = lab.trials.map((each) =>
        each.steps.reduce((total, _step, index) => total + Number(inputValue(each.input(index), name)), 0),
      );
      return lab.suspects().flatMap((field) => {
        const errors = lab.trials.map((each) => each.error(field) || 0);
        // The shift must push the field the way that the input itself does.
        const way = Math.sign(
          correlation(
            sent,
            lab.trials.map((each) => each.clientChange(field) || 0),
          ),
        );
        const size = (values: number[]): number[] =>
          values.map((value) => Math.sign(value) * Math.sqrt(Math.abs(value)));
        const r = way * correlation(size(added), size(errors));
        // A wrong constant follows the input itself, or the motion, more closely than it follows the shift.
        const rivals = [sent, lab.trials.map((each) => each.clientChange(field) || 0)];
        if (!(r > 0.8) || rivals.some((rival) => Math.abs(correlation(size(rival), size(errors))) > r)) return [];
        const evidence = `The error in ${this.entity.table.nameOf(field)} follows what a shift of ${counted(Math.abs(offset), "tick")} would add to input ${name} (correlation ${figure(r, 2)} over ${errors.length} results).`;
        return { offset, score: r, evidence };
      });
    });
    return maxBy(fits, ({ score }) => score);
  }
}

export const ackOffset: Cause = {
  id: "ack-offset",
  severity: "fault",
  inferred: true,
  watch: (entity) => new AckOffset(entity),
};
