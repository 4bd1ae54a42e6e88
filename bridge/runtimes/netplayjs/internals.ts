import { hasShape } from "../runtime.ts";

// The parts of netplayjs 0.4.1 that the adapter relies on. Its minified build keeps these names.

export interface Player {
  id: number;
}

export interface Game {
  tick(inputs: Map<Player, unknown>): void;
  serialize(): unknown;
}

export interface Frame {
  frame: number;
  state: unknown;
  inputs: Map<Player, { input: unknown }>;
}

export interface Netcode {
  state: Game;
  history: Frame[];
  isHost: boolean;
  /** In ms. */
  timestep: number;
  pingMeasure: { update(ms: number): void };
  currentFrame(): number;
  tick(): void;
  onRemoteInput(frame: number, player: Player, input: unknown): void;
  onStateSync(frame: number, state: unknown): void;
}

export interface Wrapper {
  /** Assigned once a peer has connected, just before `startGameLoop`. */
  rollbackNetcode?: unknown;
  start(): unknown;
  startGameLoop(): void;
}

/** Also true of the class's prototype. `getInitialInputs` sets it apart from the lockstep wrapper, which predicts nothing. */
export function isWrapper(candidate: unknown): candidate is Wrapper {
  return hasShape(candidate, { start: "function", startGameLoop: "function", getInitialInputs: "function" });
}

export function isNetcode(candidate: unknown): candidate is Netcode {
  const members = {
    history: "object",
    isHost: "boolean",
    timestep: "number",
    currentFrame: "function",
    tick: "function",
    onRemoteInput: "function",
    onStateSync: "function",
  };
  if (!hasShape(candidate, members)) return false;
  const { state, history, pingMeasure } = candidate as Netcode;
  return (
    hasShape(state, { tick: "function", serialize: "function" }) &&
    hasShape(pingMeasure, { update: "function" }) &&
    hasShape(history[0], { frame: "number", inputs: "object" })
  );
}

/** The history holds consecutive frames. */
export function frameAt({ history }: Netcode, frame: number): Frame | undefined {
  return history[frame - (history[0]?.frame ?? 0)];
}
