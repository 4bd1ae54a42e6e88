import { expect, test } from "vitest";
import { StatChecks } from "./checks.ts";

function firedBy(statsAt: (sample: number) => Record<string, number>): string[] {
  const checks = new StatChecks();
  const failed = Array.from({ length: 80 }, (_, sample) => checks.failures(sample * 250, statsAt(sample))).flat();
  return [...new Set(failed.map(({ id }) => id))];
}

test.each<[string, (sample: number) => Record<string, number>, string[]]>([
  ["a gap of 0 or 1", (sample) => ({ stampGap: sample % 2 }), []],
  ["a gap that opens for two seconds at a time", (sample) => ({ stampGap: sample % 10 < 8 ? 4 : 1 }), []],
  ["a gap that stays open", () => ({ stampGap: 2 }), ["irtio:stamp-gap"]],
  ["no body over the cap", () => ({ overCap: 0 }), []],
  ["one body over the cap, once", (sample) => ({ overCap: Number(sample === 9) }), ["irtio:over-cap"]],
  ["a bump each second that fades", (sample) => ({ smoothing: 3 * 0.5 ** (((sample % 4) * 250) / 70) }), []],
  ["a residue too small to see", () => ({ smoothing: 0.001 }), []],
  ["smoothing that stays up", (sample) => ({ smoothing: 0.4 + (sample % 3) / 10 }), ["irtio:smoothing"]],
])("%s", (_, statsAt, ids) => expect(firedBy(statsAt)).toEqual(ids));
