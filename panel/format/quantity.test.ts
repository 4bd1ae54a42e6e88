import { expect, test } from "vitest";
import { formatDifference, formatShare, formatSize, formatTime } from "./quantity.ts";

test("a size keeps three digits at any magnitude, and never rounds to zero", () => {
  expect([0, 0.12345, 12345.6, 1e-9, 1.234e20, NaN].map(formatSize)).toEqual([
    "0",
    "0.123",
    "12346",
    "1e-9",
    "1.23e+20",
    "NaN",
  ]);
});

test("a difference carries its sign", () => {
  expect([0.5, -0.5, 0, 2n, null, Infinity].map(formatDifference)).toEqual([
    "+0.5",
    "-0.5",
    "0",
    "+2n",
    "–",
    "+Infinity",
  ]);
});

test("a share says never or always only when it is so", () => {
  expect([0, 1, 500, 999, 1000].map((part) => formatShare(part, 1000))).toEqual(["0%", "<1%", "50%", "99%", "100%"]);
});

test("a time carries into the next minute", () => {
  expect([formatTime(59_960), formatTime(5_000, 0), formatTime(65_432, 3)]).toEqual(["1:00.0", "0:05", "1:05.432"]);
});
