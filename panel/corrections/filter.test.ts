import { expect, test } from "vitest";
import { filterCorrections } from "./filter.ts";

const corrections = [
  { entity: "Player", tick: 1, fields: ["pos.x", "vx"], snapped: false },
  { entity: "Player", tick: 12, fields: ["hp"], snapped: true },
  { entity: "ball", tick: 120, fields: ["vx"], snapped: false },
];

test.each([
  ["", [1, 12, 120]],
  ["VX", [1, 120]],
  ["player vx", [1]],
  ["-vx", [12]],
  ["vx -", [1, 120]],
  ["12", [12]],
  ["snap", [12]],
  [".*", []],
])("the filter %j keeps ticks %j", (filter, ticks) => {
  expect(filterCorrections(corrections, filter).map(({ tick }) => tick)).toEqual(ticks);
});
