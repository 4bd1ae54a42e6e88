import type { InputEvent, ServerEvent, StepEvent } from "../events.ts";
import { LIMITS } from "../limits.ts";
import { checkTime, InputError, parseRareEvent, parseServerDetails, parseStepDetails } from "../schema.ts";
import type { FileEvent } from "./format.ts";
import { SnapshotReader } from "./snapshots.ts";

type Line = Record<string, unknown>;

/** Turns a line's JSON into an event. Nearly every line is a step, a server state or an input, so those skip the schemas. */
export class EventParser {
  // One reader each, because a reader is fastest when it meets the shape that it met last.
  private readonly predicted = new SnapshotReader();
  private readonly served = new SnapshotReader();
  private readonly inputs = new SnapshotReader();
  private readonly drawn = new SnapshotReader();

  /** Undefined for a type that this version does not know. */
  parse(json: unknown): FileEvent | undefined {
    if (typeof json !== "object" || json === null || Array.isArray(json)) {
      throw new InputError(`expected a JSON object, but found ${describe(json)}`);
    }
    const line = json as Line;
    switch (line.type) {
      case "step":
        return this.step(line);
      case "server":
        return this.server(line);
      case "input":
        return this.input(line);
      case "drawn":
        return {
          type: "drawn",
          t: timeOf(line),
          entity: entityOf(line),
          state: this.drawn.read(line.state ?? refuse(line, "state", "an object"), "state"),
        };
      case "settle":
        return { type: "settle", t: timeOf(line) };
      case "header":
        throw new InputError("a second header starts here; give each recording a file of its own");
      default: {
        const event = parseRareEvent(line);
        return event?.type === "dispose" ? undefined : event;
      }
    }
  }

  private step(line: Line): StepEvent {
    const { input, before, dt } = line;
    if (dt != null && !isAmount(dt)) refuse(line, "dt", "seconds, 0 or more");
    const step: StepEvent = {
      type: "step",
      t: timeOf(line),
      entity: entityOf(line),
      tick: tickOf(line),
      state: this.predicted.read(line.state ?? refuse(line, "state", "an object"), "state"),
      input: input == null ? undefined : this.inputs.read(input, "input"),
      before: before == null ? undefined : this.predicted.read(before, "before"),
      replay: checkFlag(line, "replay", line.replay),
      dt: dt ?? undefined,
    };
    if (isEmpty(line.reads) && isEmpty(line.effects)) return step;
    return Object.assign(step, parseStepDetails(line));
  }

  private server(line: Line): ServerEvent {
    const { tolerance } = line;
    const server: ServerEvent = {
      type: "server",
      t: timeOf(line),
      entity: entityOf(line),
      tick: tickOf(line),
      state: this.served.read(line.state ?? refuse(line, "state", "an object"), "state"),
      snapped: checkFlag(line, "snapped", line.snapped),
      tolerance: isAmount(tolerance) ? tolerance : undefined,
    };
    if (line.expected == null && (tolerance == null || isAmount(tolerance))) return server;
    return Object.assign(server, parseServerDetails(line));
  }

  private input(line: Line): InputEvent {
    if (line.input === undefined) refuse(line, "input", "an object");
    const input = this.inputs.read(line.input, "input");
    return { type: "input", t: timeOf(line), entity: entityOf(line), tick: tickOf(line), input };
  }
}

function timeOf(line: Line): number {
  return typeof line.t === "number" ? checkTime(line.t) : refuse(line, "t", "a number of milliseconds");
}

function entityOf(line: Line): string {
  const { entity } = line;
  if (typeof entity === "string" && entity.length <= LIMITS.text) return entity;
  return refuse(line, "entity", `a string of at most ${LIMITS.text} characters`);
}

function tickOf(line: Line): number {
  return Number.isSafeInteger(line.tick) ? (line.tick as number) : refuse(line, "tick", "an integer");
}

function checkFlag(line: Line, key: string, flag: unknown): boolean | undefined {
  return flag == null ? undefined : typeof flag === "boolean" ? flag : refuse(line, key, "true or false");
}

function isAmount(value: unknown): value is number {
  return typeof value === "number" && value >= 0 && value < Infinity;
}

function isEmpty(list: unknown): boolean {
  return list == null || (Array.isArray(list) && list.length === 0);
}

function refuse(line: Line, key: string, expected: string): never {
  const event = `the ${line.type as string} event`;
  if (line[key] == null) throw new InputError(`${event} has no "${key}"`);
  throw new InputError(`${event} has a wrong "${key}": expected ${expected} but received ${describe(line[key])}`);
}

function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}
