import type { Snapshot, Value } from "./events.ts";
import { LIMITS } from "./limits.ts";
import { Shape } from "./shape.ts";

/** A game whose keys never repeat would grow the shape tree for ever, so it starts again at this size. */
const MAX_SHAPES = 50_000;
/** Containers can be empty or shared, so the limit on fields alone does not bound a walk. */
const MAX_VISITS = 4 * LIMITS.fields;

export interface FlattenOptions {
  /** Told what was left out and why. It may throw, to refuse the whole state. */
  onSkip(reason: string): void;
  /** Gives the value that an object stands for, if it stands for one. */
  revive?(object: object): Value | undefined;
}

/** Copies a game's state or input into a snapshot, in bounded time whatever it is handed. */
export class Flattener {
  private root = Shape.root();
  private shape = this.root;
  private values: Value[] = [];
  private visits = 0;
  private readonly ancestors: object[] = [];
  /** Listing a huge object's keys is slow even when the walk stops early, so each is only ever listed once. */
  private oversized: WeakSet<object> | undefined;

  constructor(private readonly options: FlattenOptions) {}

  flatten(source: unknown): Snapshot {
    if (this.root.treeSize > MAX_SHAPES) this.root = Shape.root();
    this.shape = this.root;
    this.values = [];
    this.visits = 0;
    if (typeof source !== "object" || source === null || this.options.revive?.(source) !== undefined) {
      this.visit("value", source, 0);
    } else if (!this.visitEntries(source, 0)) {
      this.options.onSkip(`it has more than ${LIMITS.fields} entries`);
      return { fields: this.root.fields(), values: [] };
    }
    if (this.visits > MAX_VISITS) this.options.onSkip(`it has more than ${LIMITS.fields} fields`);
    return { fields: this.shape.fields(), values: this.values };
  }

  private visit(key: string | number, value: unknown, depth: number): void {
    if (typeof value === "number" || typeof value === "boolean" || value === null || typeof value === "bigint") {
      this.keep(key, value);
    } else if (typeof value === "string") {
      if (value.length > LIMITS.text) this.skip(key, `is longer than ${LIMITS.text} characters`);
      else this.keep(key, value);
    } else if (typeof value === "object") {
      const revived = this.options.revive?.(value);
      if (revived === undefined) this.visitContainer(key, value, depth + 1);
      else this.keep(key, revived);
    }
  }

  private keep(key: string | number, value: Value): void {
    if (this.values.length < LIMITS.fields) {
      this.shape = this.shape.field(key);
      this.values.push(value);
    } else {
      this.visits = Infinity;
    }
  }

  private visitContainer(key: string | number, container: object, depth: number): void {
    if (depth >= LIMITS.depth) return this.skip(key, `is nested more than ${LIMITS.depth} levels deep`);
    if (this.ancestors.lastIndexOf(container, depth - 1) >= 0) return this.skip(key, "is cyclic");
    const outside = this.shape;
    const kept = this.values.length;
    const visits = this.visits;
    this.shape = outside.enter(key);
    if (this.visitEntries(container, depth)) {
      this.shape = this.shape.leave();
      return;
    }
    this.shape = outside;
    this.values.length = kept;
    this.visits = visits;
    this.skip(key, `has more than ${LIMITS.fields} entries`);
  }

  /** False if the container is too large to keep. */
  private visitEntries(container: object, depth: number): boolean {
    this.ancestors[depth] = container;
    if (Array.isArray(container) || ArrayBuffer.isView(container)) {
      const list = container as ArrayLike<unknown>;
      if (list.length > LIMITS.fields) return false;
      for (let index = 0; index < list.length && ++this.visits <= MAX_VISITS; index++) {
        this.visit(index, list[index], depth);
      }
    } else if (container instanceof Map) {
      if (container.size > LIMITS.fields) return false;
      for (const [key, value] of container) {
        if (++this.visits > MAX_VISITS) break;
        this.visit(String(key), value, depth);
      }
    } else {
      return this.visitProperties(container as Record<string, unknown>, depth);
    }
    return true;
  }

  private visitProperties(object: Record<string, unknown>, depth: number): boolean {
    if (this.oversized?.has(object)) return false;
    if (isPlatformObject(object)) return true;
    let count = 0;
    for (const key in object) {
      if (++count > LIMITS.fields) {
        (this.oversized ??= new WeakSet()).add(object);
        return false;
      }
      this.visitProperty(object, key, depth);
    }
    if (count === 0) for (const key of gettersOf(object)) this.visitProperty(object, key, depth);
    return true;
  }

  private visitProperty(object: Record<string, unknown>, key: string, depth: number): void {
    if (++this.visits > MAX_VISITS) return;
    let value: unknown;
    try {
      value = object[key];
    } catch {
      return this.skip(key, "has a getter that throws");
    }
    this.visit(key, value, depth);
  }

  private skip(key: string | number, why: string): void {
    this.options.onSkip(`${this.shape.pathOf(key).slice(0, 100)} ${why}`);
  }
}

/** Reading an element's properties would force layout, and none of them is game state. */
function isPlatformObject(object: object): boolean {
  return Symbol.toStringTag in object && object instanceof EventTarget;
}

/** A vector class with private parts shows them only through getters. */
function gettersOf(object: object): string[] {
  const prototype: unknown = Object.getPrototypeOf(object);
  if (prototype === null || prototype === Object.prototype) return [];
  return Object.entries(Object.getOwnPropertyDescriptors(prototype))
    .filter(([key, { get }]) => get && key !== "__proto__")
    .map(([key]) => key);
}
