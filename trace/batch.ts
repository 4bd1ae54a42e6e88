import type {
  DrawnEvent,
  EntityOptions,
  InputEvent,
  ServerEvent,
  Snapshot,
  StepEvent,
  TraceEvent,
  Value,
} from "./events.ts";

/*
 * A batch is a run of 64-bit floats plus the tables that they index. Each batch stands alone, so a buffer can drop old
 * ones. Floats carry NaN, Infinity and -0 unharmed through the extension's JSON ports.
 *
 *   input   op t entity tick input
 *   server  op t entity tick details state
 *   step    op t entity tick details replay dt input before state
 *   drawn   op t entity state
 *   other   op details
 *
 * A snapshot is an index into `shapes`, then its values. A value that is not a plain number is NaN, then a code.
 */
export const enum Op {
  Other,
  Input,
  Server,
  Step,
  Drawn,
}

const OPS = { input: Op.Input, server: Op.Server, drawn: Op.Drawn };

export const ABSENT = -1;
/** In place of `before`: the step started where the entity's previous step ended, as nearly all do. */
export const AS_LAST_STEP = -2;
/** Codes past these index `texts`, where "s" starts a string and "n" a bigint. */
export const CODED_VALUES: readonly Value[] = [NaN, false, true, null];

/** An entity as the page knows it. `key` is unique in the page; `name` need not be. */
export interface EntityDeclaration {
  key: string;
  name: string;
  options: EntityOptions;
}

export interface BatchTables {
  entities: EntityDeclaration[];
  shapes: (readonly string[])[];
  texts: string[];
  /** Rare events, and the rare keys of common ones, as JSON. */
  details: object[];
}

export interface Batch extends BatchTables {
  numbers: Float64Array;
}

export type CommonEvent = InputEvent | ServerEvent | StepEvent | DrawnEvent;
/** The entity's name is free for another to take. It exists only between the bridge and its host. */
export type DisposeEvent = { type: "dispose"; t: number; entity: string };
export type RareEvent = Exclude<TraceEvent, CommonEvent> | DisposeEvent;

/** The events that come many times a second, and hold snapshots. */
export function isCommon(event: { type: string }): event is CommonEvent {
  const { type } = event;
  return type === "step" || type === "server" || type === "input" || type === "drawn";
}

/** Writes events into a batch. `entity` in an event is the `key` of its declaration. */
export class BatchEncoder {
  private numbers = new Float64Array(1024);
  private used = 0;
  private tableBytes = 0;
  private tables = emptyTables();
  private readonly shapeIndexes = new Map<readonly string[], number>();
  private readonly textIndexes = new Map<string, number>();
  private readonly entities = new Map<string, { index: number; lastState?: Snapshot }>();

  /** Roughly what the open batch occupies. */
  get bytes(): number {
    return this.used * 8 + this.tableBytes;
  }

  add(event: CommonEvent | RareEvent, declaration?: EntityDeclaration): void {
    const entity = declaration && this.declare(declaration);
    if (!entity || !isCommon(event)) {
      this.reserve(2);
      this.write(Op.Other);
      this.write(this.detail(event));
      return;
    }
    this.reserve(8);
    this.write(event.type === "step" ? Op.Step : OPS[event.type]);
    this.write(event.t);
    this.write(entity.index);
    if (event.type === "drawn") return this.writeSnapshot(event.state);
    this.write(event.tick);
    if (event.type === "input") {
      this.writeSnapshot(event.input);
    } else if (event.type === "server") {
      const { snapped, tolerance, expected } = event;
      this.write(
        (snapped ?? tolerance ?? expected) === undefined ? ABSENT : this.detail({ snapped, tolerance, expected }),
      );
      this.writeSnapshot(event.state);
    } else {
      const { reads, effects, sites } = event;
      this.write(reads || effects ? this.detail({ reads, effects, sites }) : ABSENT);
      this.write(event.replay === undefined ? ABSENT : Number(event.replay));
      this.write(event.dt ?? ABSENT);
      this.writeSnapshot(event.input);
      if (isSame(event.before, entity.lastState)) this.write(AS_LAST_STEP);
      else this.writeSnapshot(event.before);
      this.writeSnapshot((entity.lastState = event.state));
    }
  }

  /** Hands over the open batch and starts another. */
  seal(): Batch {
    const batch = { ...this.tables, numbers: this.numbers.slice(0, this.used) };
    this.used = this.tableBytes = 0;
    this.tables = emptyTables();
    this.shapeIndexes.clear();
    this.textIndexes.clear();
    this.entities.clear();
    return batch;
  }

  private declare(declaration: EntityDeclaration): { index: number; lastState?: Snapshot } {
    let entity = this.entities.get(declaration.key);
    if (!entity) {
      entity = { index: this.tables.entities.push(declaration) - 1, lastState: undefined };
      this.entities.set(declaration.key, entity);
      this.tableBytes += 100;
    }
    return entity;
  }

  private detail(json: object): number {
    this.tableBytes += JSON.stringify(json).length;
    return this.tables.details.push(json) - 1;
  }

  private writeSnapshot(snapshot: Snapshot | undefined): void {
    if (!snapshot) return this.write(ABSENT);
    const { fields, values } = snapshot;
    this.reserve(2 * values.length + 1);
    let shape = this.shapeIndexes.get(fields);
    if (shape === undefined) {
      this.shapeIndexes.set(fields, (shape = this.tables.shapes.push(fields) - 1));
      for (const field of fields) this.tableBytes += field.length + 3;
    }
    const { numbers } = this;
    let at = this.used;
    numbers[at++] = shape;
    for (let index = 0; index < values.length; index++) {
      const value = values[index] as Value;
      if (typeof value === "number" && value === value) {
        numbers[at++] = value;
      } else {
        numbers[at++] = NaN;
        numbers[at++] = this.codeOf(value);
      }
    }
    this.used = at;
  }

  private codeOf(value: Value): number {
    if (typeof value !== "string" && typeof value !== "bigint") return Math.max(0, CODED_VALUES.indexOf(value));
    const text = (typeof value === "string" ? "s" : "n") + value;
    let index = this.textIndexes.get(text);
    if (index === undefined) {
      this.textIndexes.set(text, (index = this.tables.texts.push(text) - 1));
      this.tableBytes += text.length + 3;
    }
    return CODED_VALUES.length + index;
  }

  /** Keeps a few slots spare, for the one-number markers that stand in for snapshots. */
  private reserve(count: number): void {
    if (this.used + count + 4 <= this.numbers.length) return;
    const larger = new Float64Array(2 * (this.used + count + 4));
    larger.set(this.numbers);
    this.numbers = larger;
  }

  private write(value: number): void {
    this.numbers[this.used++] = value;
  }
}

function emptyTables(): BatchTables {
  return { entities: [], shapes: [], texts: [], details: [] };
}

function isSame(a: Snapshot | undefined, b: Snapshot | undefined): boolean {
  if (!a || a.fields !== b?.fields) return false;
  for (let index = 0; index < a.values.length; index++) if (!Object.is(a.values[index], b.values[index])) return false;
  return true;
}
