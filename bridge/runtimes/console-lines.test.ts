import { describe, expect, test } from "vitest";
import { parseNebulaLine } from "./nebula/lines.ts";
import { parseSpawniteLine } from "./spawnite/lines.ts";

describe("Spawnite", () => {
  test("the correction warning gives its fields", () => {
    const line =
      "The room corrected this page's character 9 times a second: run.top (page 0, room 5), fuel (page 1, room 2)";
    expect(parseSpawniteLine(line)).toMatchObject({ id: "spawnite:corrections", fields: ["run.top", "fuel"] });
  });

  test.each([
    ["a.b changed the predicted velocity of her, not a predicted system", "predicted-write", ["velocity"]],
    ["a.b changed the heat of her, which is not predicted", "character-system-write", ["heat"]],
    ["a.b changed the health of her, which the room decides", "room-state-write", ["health"]],
    ["a.b spawned an entity", "spawn", []],
    ["the health of entity 4 differs from the room's", "outcome", ["health"]],
    ["a.b called Math.random", "hidden-input", []],
    ["the room corrected the predicted stamina of her", "room-write", ["stamina"]],
    ["(room-state-write) a.b", "room-state-write", []],
    ["spawn.wave changed the predicted fuel of her, not a predicted system", "predicted-write", ["fuel"]],
    ["something new. Avoid Math.random.", "prediction-check", []],
  ])("Prediction check: %s", (text, kind, fields) => {
    expect(parseSpawniteLine(`Prediction check: ${text}`)).toMatchObject({ id: `spawnite:${kind}`, fields });
  });

  test.each([
    ["The predicted system a.b moved an entity outside the re-run's set", "spawnite:outside-rerun"],
    ["slide was handed entity 3, which (outside-pass)", "spawnite:outside-pass"],
    ["The predicted system is ready", undefined],
    ["Bob was handed entity 3", undefined],
  ])("%s", (line, id) => expect(parseSpawniteLine(line)?.id).toBe(id));
});

describe("Nebula", () => {
  const start = "[nebula] correction on Red Pawn#7(e2,deck,local) tick 90";

  test.each([
    `${start} error 0.500 m (threshold 0.050 m at 4.0 m/s): server (1.500, 0.000, -2.000) predicted (1.000, 0.000, -2.000)`,
    `${start} error 0,500 m (threshold 0,050 m at 4,0 m/s): server (1,500, 0,000, −2,000) predicted (1,000, 0,000, -2,000)`,
  ])("%s", (line) => {
    expect(parseNebulaLine(line)).toMatchObject({
      entity: "Red Pawn#7",
      report: {
        tick: 90,
        magnitude: 0.5,
        threshold: 0.05,
        server: { position: { x: 1.5, y: 0, z: -2 } },
        predicted: { position: { x: 1, y: 0, z: -2 } },
        details: { speed: 4 },
      },
    });
  });

  test("a line with no threshold, a NaN and containers", () => {
    const line = `${start} error NaN m: server (NaN, 0.000, 0.000) predicted (1.000, 0.000, 0.000) (recorded in a, now in b)`;
    expect(parseNebulaLine(line)?.report).toMatchObject({
      magnitude: undefined,
      threshold: undefined,
      server: { position: { x: NaN } },
      details: { recordedIn: "a", nowIn: "b" },
    });
  });

  test("a re-base is expected", () => {
    expect(
      parseNebulaLine("[nebula] re-base on Pawn#7(e3,-,local) tick 91 after dropped ticks 88-90: 0,250 m"),
    ).toMatchObject({
      entity: "Pawn#7",
      report: { tick: 91, magnitude: 0.25, details: { droppedTicks: "88-90" }, expected: "re-base" },
    });
  });

  test("a correction in another format is not guessed at", () => {
    expect(parseNebulaLine("[nebula] correction on Pawn by a lot")).toBeUndefined();
  });
});
