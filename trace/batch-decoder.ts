import { ABSENT, AS_LAST_STEP, type Batch, CODED_VALUES, type DisposeEvent, Op } from "./batch.ts";
import type { Snapshot, TraceEvent, Value } from "./events.ts";
import { checkTime, InputError, parseRareEvent, parseServerDetails, parseStepDetails } from "./schema.ts";

/** Reads a batch back into events. Its numbers come from the page, so any of them may be wrong: that is an InputError. */
export function decodeBatch(batch: Batch, onInvalid: (error: InputError) => void): (TraceEvent | DisposeEvent)[] {
  const { numbers } = batch;
  const coded = [...CODED_VALUES, ...batch.texts.map(decodeText)];
  const lastStates = new Map<string, Snapshot>();
  const events: (TraceEvent | DisposeEvent)[] = [];
  let at = 0;

  function next(): number {
    if (at >= numbers.length) throw new InputError("the batch ends in the middle of an event");
    return numbers[at++] as number;
  }

  function readSnapshot(shape: number): Snapshot {
    const fields = lookUp(batch.shapes, shape, "shape");
    const values: Value[] = [];
    for (let index = 0; index < fields.length; index++) {
      const value = next();
      values.push(value === value ? value : lookUp(coded, next(), "value"));
    }
    return { fields, values };
  }

  function readOptional(shape: number): Snapshot | undefined {
    return shape === ABSENT ? undefined : readSnapshot(shape);
  }

  function readCommon(op: number): TraceEvent {
    const t = checkTime(next());
    const entity = lookUp(batch.entities, next(), "entity").key;
    if (op === Op.Drawn) return { type: "drawn", t, entity, state: readSnapshot(next()) };
    const tick = next();
    if (!Number.isSafeInteger(tick)) throw new InputError(`the tick ${tick} is not an integer`);
    if (op === Op.Input) return { type: "input", t, entity, tick, input: readSnapshot(next()) };
    const detailsAt = next();
    const details = detailsAt === ABSENT ? undefined : lookUp(batch.details, detailsAt, "detail");
    if (op === Op.Server) {
      return {
        type: "server",
        t,
        entity,
        tick,
        state: readSnapshot(next()),
        ...(details && parseServerDetails(details)),
      };
    }
    if (op !== Op.Step) throw new InputError(`${op} is not a kind of event`);
    const replayFlag = next();
    const seconds = next();
    const input = readOptional(next());
    const beforeShape = next();
    const before = beforeShape === AS_LAST_STEP ? lastStates.get(entity) : readOptional(beforeShape);
    const state = readSnapshot(next());
    lastStates.set(entity, state);
    const replay = replayFlag === ABSENT ? undefined : replayFlag === 1;
    const dt = seconds >= 0 && seconds < Infinity ? seconds : undefined;
    const step = { type: "step", t, entity, tick, state, input, before, replay, dt } as const;
    return details ? { ...step, ...parseStepDetails(details) } : step;
  }

  while (at < numbers.length) {
    const op = next();
    if (op !== Op.Other) {
      events.push(readCommon(op));
      continue;
    }
    const json = lookUp(batch.details, next(), "detail");
    try {
      const event = parseRareEvent(json);
      if (event) events.push(event);
    } catch (error) {
      // A bad argument to one call of the page API must not cost the rest of the batch.
      if (!(error instanceof InputError)) throw error;
      onInvalid(error);
    }
  }
  return events;
}

function lookUp<Entry>(table: readonly Entry[], index: number, what: string): Entry {
  const entry = table[index];
  if (entry === undefined) throw new InputError(`the batch has no ${what} number ${index}`);
  return entry;
}

function decodeText(text: string): Value {
  if (text.startsWith("s")) return text.slice(1);
  if (/^n-?\d+$/.test(text)) return BigInt(text.slice(1));
  throw new InputError("the batch holds a value that is neither a string nor a bigint");
}
