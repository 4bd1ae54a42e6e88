import type { Entity } from "../entity.ts";
import { inputValue, numberAt } from "../rows.ts";
import { correlation, median, quantile, residuals, sum } from "../stats.ts";
import type { Experiment } from "./experiment.ts";

type Feature = (experiment: Experiment) => number;

const SAMPLE = 150;

function overSteps(read: (experiment: Experiment, index: number) => number): Feature {
  return (experiment) => sum(experiment.steps.map((_step, index) => read(experiment, index) || 0));
}

/**
 * Fits a field's errors to what the client did. A different rule's errors fit; noise gives undefined. `gain` is the
 * share by which the server's change is larger, where that holds once drag and friction are set aside.
 */
export function fitErrors(entity: Entity, field: number, spans: Experiment[]): { gain?: number } | undefined {
  let kept = spans.slice(-SAMPLE).filter((each) => Number.isFinite(each.error(field)));
  const source = entity.integrations.of(field)?.source ?? field;
  const change = overSteps((each, index) => each.stepChange(index, field));
  const drag = [
    overSteps((each, index) => numberAt(each.stateBefore(index), source)),
    overSteps((each, index) => Math.sign(numberAt(each.stateBefore(index), source))),
    overSteps(() => 1),
  ];
  const names = kept[0]?.input(0)?.fields.slice(0, Math.min(6, kept.length / 10)) ?? [];
  const inputs = names.map((name) => overSteps((each, index) => Number(inputValue(each.input(index), name))));
  const error: Feature = (each) => each.error(field);
  const unexplained = (target: Feature, by: Feature[]): number[] =>
    residuals(
      kept.map(target),
      by.map((feature) => kept.map(feature)),
    );
  const misses = (): number[] => unexplained(error, [change, ...drag, ...inputs]).map(Math.abs);

  // Collisions and abilities follow other rules, so the worst-fitting spans are set aside.
  for (let round = 0; round < 2; round++) {
    const sizes = misses();
    const worst = quantile(sizes, 0.85);
    kept = kept.filter((_each, index) => (sizes[index] as number) <= worst);
  }
  if (!(median(misses()) < 0.25 * median(kept.map(error).map(Math.abs)))) return undefined;
  const sizeOf: Feature = (each) => Math.abs(change(each)) / each.steps.length;
  const ordinary = 3 * median(kept.map(sizeOf));
  kept = kept.filter((each) => sizeOf(each) <= ordinary);
  const [pushes, excesses] = [unexplained(change, drag), unexplained(error, drag)];
  if (!(Math.abs(correlation(pushes, excesses)) > 0.8)) return {};
  return { gain: median(excesses.map((excess, index) => excess / (pushes[index] as number)).filter(Number.isFinite)) };
}
