import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { figure, listed } from "../diagnosis/phrases.ts";
import type { Entity } from "../entity.ts";
import { isPosition } from "../diagnosis/positions.ts";
import { numberAt } from "../rows.ts";
import { countWhere, densest, maxBy, median, quantile, sum } from "../stats.ts";

/** Something that a server may cap: the length of some fields' change in one tick, or of their value. */
interface Measure {
  fields: number[];
  of: "change" | "value";
}

interface Clamp extends Measure {
  limit: number;
  pinned: number;
  evidence: string;
}

const MIN_PINNED = 5;
const MIN_MS = 2000;
const CLOSE = 0.015;

function clientSizes({ fields, of }: Measure, experiment: Experiment): number[] {
  return experiment.steps.map(({ state }, index) =>
    Math.hypot(
      ...fields.map((field) => (of === "value" ? numberAt(state, field) : experiment.stepChange(index, field))),
    ),
  );
}

function clientPeak(measure: Measure, experiment: Experiment): number {
  return clientSizes(measure, experiment).reduce((peak, size) => Math.max(peak, size), 0);
}

function serverSize({ fields, of }: Measure, experiment: Experiment): number {
  if (of === "value") return Math.hypot(...fields.map((field) => experiment.server(field)));
  return Math.hypot(...fields.map((field) => experiment.serverChange(field))) / experiment.steps.length;
}

/** The limit that would turn the client's span into the server's. NaN if the server did not fall short. */
function impliedLimit(measure: Measure, experiment: Experiment): number {
  const length = (read: (field: number) => number): number => Math.hypot(...measure.fields.map(read));
  if (measure.of === "value") {
    const server = serverSize(measure, experiment);
    return server < length((field) => experiment.predicted(field)) ? server : NaN;
  }
  if (length((field) => experiment.serverChange(field)) >= length((field) => experiment.clientChange(field)))
    return NaN;
  const lost = length((field) => experiment.error(field));
  const sizes = clientSizes(measure, experiment).sort((a, b) => b - a);
  for (let capped = 1; capped <= sizes.length; capped++) {
    const limit = (sum(sizes.slice(0, capped)) - lost) / capped;
    if (limit >= (sizes[capped] ?? 0)) return limit;
  }
  return NaN;
}

class ServerClamp implements Detector {
  private clamp: Clamp | undefined;

  constructor(private readonly entity: Entity) {}

  review(lab: Lab): boolean {
    const clamps = this.measures(lab).flatMap((measure) => this.fit(measure, lab) ?? []);
    const best = maxBy(clamps, ({ pinned }) => pinned);
    this.clamp = best ?? this.clamp;
    return best !== undefined;
  }

  explains(experiment: Experiment): boolean {
    return this.clamp !== undefined && clientPeak(this.clamp, experiment) > this.clamp.limit * (1 - CLOSE);
  }

  retract(): void {
    this.clamp = undefined;
  }

  finding(): Draft | undefined {
    return (
      this.clamp && {
        title: "A server limit refuses legal play",
        fields: this.clamp.fields,
        evidence: this.clamp.evidence,
        fix: "Raise the server's limit above the fastest legal move, or apply the same limit in the step that both ends run.",
        rivals: [
          {
            cause: "rule-mismatch",
            test: "If no validation code holds this number, compare the two ends' top speed or capacity.",
          },
        ],
      }
    );
  }

  /** A vector's parts sit side by side in a state. */
  private measures(lab: Lab): Measure[] {
    const groups = new Map<string, number[]>();
    for (const field of lab.suspects().slice(0, 3)) {
      for (const [from, length] of [
        [0, 1],
        [0, 2],
        [-1, 2],
        [0, 3],
        [-1, 3],
        [-2, 3],
      ] as const) {
        const fields = Array.from({ length }, (_, index) => field + from + index);
        groups.set(String(fields), fields);
      }
      // The ground plane of a world whose y is up.
      for (const other of [field - 2, field + 2]) groups.set(String([field, other].sort()), [field, other].sort());
    }
    const wrong = new Set(lab.wrong.flatMap(({ open }) => open));
    const usable = [...groups.values()].filter((fields) => fields.every((field) => wrong.has(field)));
    // A limit on a place is a wall.
    const places = new Set([...new Set(usable.flat())].filter((field) => isPosition(this.entity, field, lab)));
    return usable.flatMap((fields): Measure[] => [
      { fields, of: "change" },
      ...(fields.some((field) => places.has(field)) ? [] : [{ fields, of: "value" } as const]),
    ]);
  }

  private fit(measure: Measure, lab: Lab): Clamp | undefined {
    const wrong = lab.wrong.filter(({ open }) => open.some((field) => measure.fields.includes(field)));
    const pinned = densest(
      wrong,
      (each) => impliedLimit(measure, each) || NaN,
      (limit) => 2 * CLOSE * limit,
    );
    if (pinned.length < Math.max(MIN_PINNED, 0.25 * wrong.length)) return undefined;
    const times = pinned.map(({ t }) => t);
    if (episodesOf(pinned) < 3 || quantile(times, 1) - quantile(times, 0) < MIN_MS) return undefined;
    const limits = pinned.map((each) => impliedLimit(measure, each));
    const limit = median(limits);
    const serverPasses = countWhere(wrong, (each) => serverSize(measure, each) > limit * (1 + 3 * CLOSE));
    if (serverPasses > 0.1 * wrong.length) return undefined;
    const passes = (each: Experiment): boolean => clientPeak(measure, each) > limit * (1 + CLOSE);
    const right = lab.trials.filter(({ blamed }) => blamed.length === 0);
    const above = countWhere(wrong, (each) => clientPeak(measure, each) > limit * (1 - CLOSE));
    if (above < 0.75 * wrong.length || countWhere(right, passes) > 0.1 * above) return undefined;
    // A different constant also gives the server one number, but only for one number of the client's.
    const peaks = pinned.map((each) => clientPeak(measure, each));
    if (median(peaks) < limit * (1 + CLOSE)) return undefined;
    const spread = (values: number[]): number => quantile(values, 0.9) / quantile(values, 0.1) - 1;
    const clientVaries = spread(peaks) > Math.max(0.03, 4 * spread(limits));
    const legalAtLimit = countWhere(right, (each) => Math.abs(clientPeak(measure, each) / limit - 1) < CLOSE) >= 3;
    const leavesVelocity =
      measure.of === "change" &&
      measure.fields.some((field) => {
        const source = this.entity.integrations.of(field)?.source;
        return (
          source !== undefined &&
          countWhere(pinned, ({ result }) => result.state[source] !== undefined && !result.wrong.includes(source)) >=
            0.8 * pinned.length
        );
      });
    if (!clientVaries && !legalAtLimit && !leavesVelocity) return undefined;
    const names = measure.fields.map((field) => this.entity.table.nameOf(field));
    const what = names.length > 1 ? `the length of ${listed(names)}` : listed(names);
    const evidence =
      `On the server, ${measure.of === "change" ? `the change a tick in ${what}` : what} tops out at ${figure(limit)}, where the client ` +
      `reaches ${figure(quantile(peaks, 1))}. ${above} of ${wrong.length} corrections came as the client passed that limit.`;
    return { ...measure, limit, pinned: pinned.length, evidence };
  }
}

export const serverClamp: Cause = {
  id: "server-clamp",
  severity: "fault",
  inferred: true,
  watch: (entity) => new ServerClamp(entity),
};
