import type { Tracked } from "./api-types.ts";

function ignore(): void {}

/** A handle that records nothing. */
export function untracked<State>(): Tracked<State> {
  return {
    step: (_tick, _input, run) => run(),
    server: ignore,
    input: ignore,
    reset: ignore,
    expect: ignore,
    check: ignore,
    configure: ignore,
    dispose: ignore,
  };
}
