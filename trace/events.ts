import type { LinkSettings } from "./link.ts";

/** What one field can hold. */
export type Value = number | boolean | string | null | bigint;

/** A state or an input, flattened to dotted paths. Snapshots of one shape usually share their `fields` array. */
export interface Snapshot {
  readonly fields: readonly string[];
  readonly values: readonly Value[];
}

/** One number for every field, or numbers by field, where a parent such as `pos` means the distance over its parts. */
export type Tolerance = number | Readonly<Record<string, number>>;

export const POLICIES = ["full", "relay", "soft", "if-owned"] as const;
export type Policy = (typeof POLICIES)[number];

export interface EntityOptions {
  /** Fixed steps a second. Without it, ticks are taken to be event-driven. */
  tickRate?: number;
  policy?: Policy;
  /** Under the `if-owned` policy: whether this client controls the entity. */
  owned?: boolean;
  tolerance?: Tolerance;
  /** Fields that only the server decides. */
  serverOwned?: readonly string[];
}

interface Timed<Type extends string> {
  type: Type;
  /** Milliseconds since the recording began. */
  t: number;
}

interface OfEntity<Type extends string> extends Timed<Type> {
  entity: string;
}

export interface EntityEvent extends OfEntity<"entity">, EntityOptions {}

export interface InputEvent extends OfEntity<"input"> {
  tick: number;
  input: Snapshot;
}

export interface StepEvent extends OfEntity<"step"> {
  tick: number;
  state: Snapshot;
  input?: Snapshot;
  before?: Snapshot;
  replay?: boolean;
  /** Seconds. */
  dt?: number;
}

export interface ServerEvent extends OfEntity<"server"> {
  tick: number;
  state: Snapshot;
  snapped?: boolean;
  tolerance?: Tolerance;
}

export type ResetEvent = OfEntity<"reset">;

/** The entity's latest correction was not smoothed. For runtimes that only decide this after the replay. */
export type SnapEvent = OfEntity<"snap">;

export interface RttEvent extends Timed<"rtt"> {
  ms: number;
  kind?: "ping" | "ack";
}

export interface GapEvent extends Timed<"gap"> {
  dropped?: number;
}

/** What the page's connections carried since the previous such event. */
export interface TrafficEvent extends Timed<"traffic"> {
  bytesUp: number;
  bytesDown: number;
  messagesUp: number;
  messagesDown: number;
}

export interface LinkEvent extends Timed<"link"> {
  settings: LinkSettings;
}

/** The simulated link passes nothing from `t` for `ms`. */
export interface StallEvent extends Timed<"stall"> {
  ms: number;
}

/** The game's page was loaded, or came back from the back/forward cache. */
export interface LoadEvent extends Timed<"load"> {
  url: string;
}

/** Something that could not be recorded, and why. */
export interface SkipEvent extends Timed<"skip"> {
  reason: string;
  count?: number;
}

export type TraceEvent =
  | EntityEvent
  | InputEvent
  | StepEvent
  | ServerEvent
  | ResetEvent
  | SnapEvent
  | RttEvent
  | GapEvent
  | TrafficEvent
  | LinkEvent
  | StallEvent
  | LoadEvent
  | SkipEvent;
