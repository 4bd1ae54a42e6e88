import type { Policy, Tolerance } from "../trace/events.ts";

export type { Policy, Tolerance };

export interface TrackOptions<State> {
  /** Gives the predicted state. It is read before and after every step, and copied at once. */
  state: () => State;
  /** Fixed steps a second. Leave it out if ticks are event-driven. */
  tickRate?: number;
  /** How far a prediction may be off before it counts as a correction, in the game's units. */
  tolerance?: Tolerance | ((state: State) => Tolerance);
  /** `"full"` unless set. A `"relay"` entity is never predicted; a `"soft"` one converges without a replay. */
  policy?: Policy;
  /** Under `"if-owned"`: whether this client controls the entity. */
  owned?: boolean;
  /** Fields that only the server decides. */
  serverOwned?: readonly string[];
}

export interface StepOptions {
  /** The step's length in seconds. */
  dt?: number;
  /** Without it, a tick no higher than one already stepped is a replay. */
  replay?: boolean;
}

export interface ServerOptions {
  /** The game jumps to this state, with no replay or smoothing. */
  snapped?: boolean;
}

/** One predicted thing. No method ever throws, except to let through what `step`'s callback throws. */
export interface Tracked<State> {
  /** Wraps every predicted step, live or replayed. Runs `run` exactly once and returns its result. */
  step<Result>(tick: number, input: unknown, run: () => Result, options?: StepOptions): Result;
  /** Call just before rewinding to a server state. `tick` is the last input that the server applied. */
  server(tick: number, snapshot: unknown, options?: ServerOptions): void;
  /** An input that is sent now and stepped later, or never. */
  input(tick: number, input: unknown): void;
  /** Forgets history: after a reconnect, a death or a new map. */
  reset(): void;
  configure(options: Partial<TrackOptions<State>>): void;
  dispose(): void;
}

export interface AttachOptions {
  /** What to call the entity. */
  name?: string;
}

export interface PageApi {
  track<State>(name: string, options: TrackOptions<State>): Tracked<State>;
  /** Reports one measured round trip. `"ack"` is the time from sending an input to its acknowledgement. */
  rtt(ms: number, kind?: "ping" | "ack"): void;
  /** Hands over a runtime's own object, such as a Colyseus reconciler, where it is not found by itself. */
  attach(handle: object, options?: AttachOptions): void;
}
