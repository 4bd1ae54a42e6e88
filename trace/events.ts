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

/** A place in a script. Lines and columns count from 1. */
export interface CallSite {
  url: string;
  line: number;
  column?: number;
}

export const SEVERITIES = ["fault", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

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
  /** Hidden inputs that the step called, such as `"Math.random"`. */
  reads?: readonly string[];
  /** What the step set off, such as `"audio"`. */
  effects?: readonly string[];
  /** Where some of those reads and effects were called from, by their names. */
  sites?: Readonly<Record<string, CallSite>>;
}

export interface ServerEvent extends OfEntity<"server"> {
  tick: number;
  state: Snapshot;
  snapped?: boolean;
  tolerance?: Tolerance;
  /** Why a correction here is no bug, such as `"respawn"`. */
  expected?: string;
}

/** The entity's corrections over the next round trip are no bug. With `fields`, only those of these fields. */
export interface ExpectEvent extends OfEntity<"expect"> {
  reason: string;
  fields?: readonly string[];
}

/** A game's or a runtime's own check failed. Events with one `id` and `entity` make one finding. */
export interface CheckEvent extends Timed<"check"> {
  /** Without a prefix of its own, such as `irtio:`, it gets `game:`. */
  id: string;
  message: string;
  /** `"warning"` unless set. */
  severity?: Severity;
  entity?: string;
  fields?: readonly string[];
  tick?: number;
  fix?: string;
  site?: CallSite;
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
  | ExpectEvent
  | CheckEvent
  | RttEvent
  | GapEvent
  | TrafficEvent
  | LinkEvent
  | StallEvent
  | LoadEvent
  | SkipEvent;
