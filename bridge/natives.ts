// Taken before any of the game's scripts run: games and test tools replace these.
export const now: () => number = performance.now.bind(performance);
export const setTimer: (run: () => void, ms: number) => unknown = setTimeout.bind(globalThis);
export const clearTimer = clearTimeout.bind(globalThis) as (timer: unknown) => void;
export const warn: (...args: unknown[]) => void = console.warn.bind(console);
export const { parse: parseJson, stringify: toJson } = JSON;
