import type { Snapshot, Value } from "../../trace/events.ts";
import type { Entity } from "../entity.ts";
import { inputValue, numberAt, same, sameInput } from "../rows.ts";
import { contrast, increment } from "../stats.ts";
import type { Experiment } from "./experiment.ts";
import { episodesOf } from "./lab.ts";
import { show } from "./phrases.ts";

/** Something the client did, and how well it predicts a correction. */
export interface Trigger {
  /** A clause, such as "input jump turns on". */
  when: string;
  hits: number;
  /** Spans in which it happened. */
  marked: number;
  otherHits: number;
  others: number;
  contrast: number;
}

/** A step's change is a leap when it is this many times the field's usual change, or ends its rest. */
const LEAP = 2.5;
const MAX_FIELDS = 48;
const MAX_CLAUSES = 500;

function poseOf(value: Value | undefined): string | undefined {
  if (typeof value === "string") return show(value);
  if (typeof value !== "number") return value ? "on" : undefined;
  // Small integers are directions or sets of buttons, and each means something else.
  if (Number.isInteger(value) && Math.abs(value) < 64) return value ? String(value) : undefined;
  return value > 0 ? "above 0" : "below 0";
}

/** Joined strings are slow to hash, so each clause is made once. */
const clauses = new Map<string, Map<string, string>>();

function clause(subject: string, rest: string, prefix = ""): string {
  if (clauses.size > MAX_CLAUSES) clauses.clear();
  let bySubject = clauses.get(subject);
  if (!bySubject || bySubject.size > MAX_CLAUSES) clauses.set(subject, (bySubject = new Map()));
  const key = prefix ? prefix + rest : rest;
  let made = bySubject.get(key);
  if (made === undefined) bySubject.set(key, (made = `${prefix}${subject} ${rest}`));
  return made;
}

/** What the client did in a span: its inputs, their edges, and the leaps and switches in its own state. */
export function triggersOf(entity: Entity, experiment: Experiment): string[] {
  if (experiment.triggers) return experiment.triggers;
  const found = new Set<string>();
  const { steps } = experiment;
  steps.forEach(({ state }, index) => {
    const [input, earlier] = [experiment.input(index), experiment.input(index - 1)];
    if (input && (index === 0 || !sameInput(input, earlier))) addInput(found, input, earlier);
    const before = experiment.stateBefore(index);
    for (let field = 0; field < Math.min(state.length, MAX_FIELDS); field++) {
      const value = state[field];
      const changed = !same(value, before?.[field]);
      if (!changed && (index > 0 || typeof value === "number")) continue;
      const name = entity.table.nameOf(field);
      if (typeof value === "boolean" || typeof value === "string") {
        found.add(clause(name, `is ${show(value)}`));
        if (changed) found.add(clause(name, `becomes ${show(value)}`));
      }
      const change = numberAt(state, field) - numberAt(before, field);
      if (!change) continue;
      found.add(clause(name, change > 0 ? "rises" : "falls"));
      if (value === 0) found.add(clause(name, "comes to 0"));
      if (Math.abs(change) * steps.length > LEAP * entity.rounding.typicalChange(field)) {
        found.add(clause(name, change > 0 ? "rises sharply" : "falls sharply"));
      }
    }
  });
  return (experiment.triggers = [...found]);
}

function addInput(found: Set<string>, input: Snapshot, earlier: Snapshot | undefined): void {
  input.fields.slice(0, MAX_FIELDS).forEach((name, at) => {
    const pose = poseOf(input.values[at]);
    if (pose) found.add(clause(name, `is ${pose}`, "input "));
    if (pose && pose !== "on") found.add(clause(name, "is held", "input "));
    if (earlier && pose !== poseOf(inputValue(earlier, name)))
      found.add(clause(name, pose ? "turns on" : "turns off", "input "));
  });
}

/** The triggers that recur among `wrong`, the most telling first. */
export function rankTriggers(entity: Entity, trials: readonly Experiment[], wrong: readonly Experiment[]): Trigger[] {
  const hitsBy = new Map<string, number>();
  for (const experiment of wrong) for (const when of triggersOf(entity, experiment)) increment(hitsBy, when);
  const markedBy = new Map<string, number>();
  for (const trial of trials) for (const when of triggersOf(entity, trial)) increment(markedBy, when);
  return [...hitsBy]
    .map(([when, hits]) => {
      const marked = markedBy.get(when) ?? hits;
      const [otherHits, others] = [wrong.length - hits, trials.length - marked];
      return { when, hits, marked, otherHits, others, contrast: contrast(hits, marked, otherHits, others) };
    })
    .flatMap((trigger) => {
      const episodes =
        trigger.contrast > 12 ? episodesOf(wrong.filter((each) => each.triggers?.includes(trigger.when))) : 0;
      // The spans of one episode are not independent witnesses.
      return episodes >= 4
        ? { ...trigger, contrast: trigger.contrast * Math.min(1, (2.5 * episodes) / trigger.hits) }
        : [];
    })
    .sort((a, b) => b.contrast - a.contrast);
}

export function describeTrigger({ when, hits, marked, otherHits, others }: Trigger): string {
  return `in ${hits} of the ${marked} spans in which ${when}, and in ${otherHits} of the other ${others}`;
}
