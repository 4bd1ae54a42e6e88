import type { AttachOptions, PageApi, Tracked, TrackOptions } from "./api-types.ts";

export type * from "./api-types.ts";

/** Partial, because the installed extension may be older than this module. */
function bridge(): Partial<PageApi> | undefined {
  return (globalThis as { __MISPREDICT__?: Partial<PageApi> }).__MISPREDICT__;
}

function ignore(): void {}

/** Starts recording one predicted entity. Without the extension, its `step` only runs the callback. */
export function track<State>(name: string, options: TrackOptions<State>): Tracked<State> {
  return {
    step: (_tick, _input, run) => run(),
    server: ignore,
    input: ignore,
    reset: ignore,
    configure: ignore,
    dispose: ignore,
    ...bridge()?.track?.(name, options),
  };
}

/** Reports one measured round trip. `"ack"` is the time from sending an input to its acknowledgement. */
export function rtt(ms: number, kind?: "ping" | "ack"): void {
  bridge()?.rtt?.(ms, kind);
}

/** Hands over a runtime's own object, such as a Colyseus reconciler, where it is not found by itself. */
export function attach(handle: object, options?: AttachOptions): void {
  bridge()?.attach?.(handle, options);
}
