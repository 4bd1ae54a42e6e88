import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Value } from "../../trace/events.ts";
import { formatApart, formatSnapshot } from "./value.ts";

const RUNS = { seed: 2, numRuns: 3000 };

const anyValue = fc.oneof(
  fc.double(),
  fc.integer(),
  fc.bigInt(),
  fc.boolean(),
  fc.constant(null),
  fc.string({ unit: "binary" }),
);

function neighbour(value: number, steps: number): number {
  const doubles = Float64Array.of(value);
  const bits = new BigInt64Array(doubles.buffer);
  bits[0] = bits[0]! + BigInt(steps);
  return doubles[0]!;
}

describe("formatApart", () => {
  test.each<[Value, Value, string, string]>([
    [Math.PI, Math.E, "3.14159", "2.71828"],
    [0.1 + 0.2, 0.3, "0.30000000000000004", "0.3"],
    [1, 1.0000001, "1", "1.0000001"],
    [1234567.5, 1234567, "1234567.5", "1234567"],
    [0, -0, "0", "-0"],
    [NaN, Infinity, "NaN", "Infinity"],
    [-Infinity, 5e-324, "-Infinity", "5e-324"],
    [1n, 1, "1n", "1"],
    ["1", 1, '"1"', "1"],
    ["null", null, '"null"', "null"],
    ["true", true, '"true"', "true"],
    ["a b", "a\u00a0b", '"a b"', '"a\\u{a0}b"'],
    ["ab", "a\u200bb", '"ab"', '"a\\u{200b}b"'],
    ["\u00e9", "e\u0301", '"\\u{e9}"', '"e\\u{301}"'],
    ["走る", "跳ぶ", '"走る"', '"跳ぶ"'],
  ])("tells %s from %s", (a, b, ...texts) => {
    expect(formatApart([a, b])).toEqual(texts);
  });

  test("keeps equal values short, and leaves a missing one blank", () => {
    expect(formatApart([1 / 3, undefined, 1 / 3])).toEqual(["0.333333", "", "0.333333"]);
  });

  test("prints two values alike only when they are the same", () => {
    const property = fc.property(anyValue, anyValue, (a, b) => {
      const [first, second] = formatApart([a, b]);
      expect(first === second).toBe(Object.is(a, b));
    });
    fc.assert(property, RUNS);
  });

  test("tells neighbouring doubles apart, and keeps their order", () => {
    const property = fc.property(fc.double({ noNaN: true }), fc.integer({ min: 1, max: 1e9 }), (a, steps) => {
      const values = [a, neighbour(a, 1), neighbour(a, steps + 1)];
      fc.pre(values.every(Number.isFinite));
      const [near, middle, far] = formatApart(values).map((text) => Math.abs(Number(text)));
      expect(near).toBeLessThan(middle!);
      expect(middle).toBeLessThan(far!);
    });
    fc.assert(property, RUNS);
  });
});

test("formatSnapshot names each field, unless the input is a bare value", () => {
  expect(formatSnapshot({ fields: ["x", "jump"], values: [-1, true] })).toBe("x: -1, jump: true");
  expect(formatSnapshot({ fields: [""], values: ["left"] })).toBe('"left"');
});
