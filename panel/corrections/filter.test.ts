import { expect, test } from "vitest";
import { EXPECTED, filterByCause, filterCorrections, NO_CAUSE } from "./filter.ts";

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

const labelled = [
  { id: 1, entity: "player", cause: "server-clamp", expected: undefined },
  { id: 2, entity: "ball", cause: "server-clamp", expected: undefined },
  { id: 3, entity: "player", cause: undefined, expected: "respawn" },
  { id: 4, entity: "player", cause: undefined, expected: undefined },
];

test.each([
  [null, [1, 2, 3, 4]],
  [{ cause: "server-clamp" }, [1, 2]],
  [{ cause: "server-clamp", entity: "ball" }, [2]],
  [{ cause: EXPECTED }, [3]],
  [{ cause: NO_CAUSE }, [4]],
])("the cause filter %j keeps %j", (filter, ids) => {
  expect(filterByCause(labelled, filter).map(({ id }) => id)).toEqual(ids);
});
