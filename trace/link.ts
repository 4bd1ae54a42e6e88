export interface Stall {
  /** How long nothing passes. */
  ms: number;
  everySeconds: number;
}

/** A simulated connection. An absent setting is off, so `{}` is the real link. */
export interface LinkSettings {
  /** Round trip added, in ms, half each way. */
  latency?: number;
  /** The round trip varies by up to this many ms either way. */
  jitter?: number;
  stall?: Stall;
}

export const LINK_LIMITS = { latency: 10_000, jitter: 10_000, stallMs: 60_000, stallEverySeconds: 3600 } as const;

export const LINK_PRESETS: readonly { name: string; settings: LinkSettings }[] = [
  { name: "Fibre", settings: { latency: 20, jitter: 2 } },
  { name: "Broadband", settings: { latency: 60, jitter: 15 } },
  { name: "Across an ocean", settings: { latency: 150, jitter: 10 } },
  { name: "Busy Wi-Fi", settings: { latency: 100, jitter: 60, stall: { ms: 300, everySeconds: 8 } } },
  { name: "4G", settings: { latency: 120, jitter: 40 } },
  { name: "3G", settings: { latency: 400, jitter: 80, stall: { ms: 800, everySeconds: 15 } } },
];

/** Reads the `500/10` form: 500 ms of silence every 10 s. Throws an error that a user can act on. */
export function parseStall(text: string): Stall {
  const match = /^\s*(\d+(?:\.\d+)?)\s*\/\s*(\d+(?:\.\d+)?)\s*$/.exec(text);
  if (!match) throw new Error("A stall is written MS/SECONDS: 500/10 passes nothing for 500 ms, every 10 s.");
  const stall = { ms: Number(match[1]), everySeconds: Number(match[2]) };
  if (stall.ms > LINK_LIMITS.stallMs || stall.everySeconds > LINK_LIMITS.stallEverySeconds) {
    throw new Error(
      `A stall lasts at most ${LINK_LIMITS.stallMs} ms, every ${LINK_LIMITS.stallEverySeconds} s or less.`,
    );
  }
  if (stall.ms >= stall.everySeconds * 1000) throw new Error("A stall must end before the next one begins.");
  return stall;
}

export function formatStall({ ms, everySeconds }: Stall): string {
  return `${ms}/${everySeconds}`;
}

/** The settings that are on, in words: `["150 ms", "±20 ms"]`. Empty for the real link. */
export function describeLink({ latency, jitter, stall }: LinkSettings): string[] {
  const parts = [latency && `${latency} ms`, jitter && `±${jitter} ms`, stall?.ms && `stall ${formatStall(stall)}`];
  return parts.filter((part): part is string => Boolean(part));
}

export function isLinkOn(settings: LinkSettings): boolean {
  return describeLink(settings).length > 0;
}
