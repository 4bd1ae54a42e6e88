import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeBatch } from "./batch-decoder.ts";
import { BatchEncoder } from "./batch.ts";

const value = fc.oneof(fc.double(), fc.constantFrom(NaN, -0, Infinity, null, true, false), fc.string(), fc.bigInt());
const snapshot = fc
  .dictionary(fc.string(), value, { maxKeys: 6 })
  .map((state) => ({ fields: Object.keys(state), values: Object.values(state) }));
const common = {
  t: fc.double({ min: 0, max: 1e9, noNaN: true }),
  entity: fc.constantFrom("1", "2"),
  tick: fc.integer(),
};
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const event = fc.oneof(
  fc.record({ ...common, type: fc.constant("input"), input: snapshot }),
  fc.record({ ...common, type: fc.constant("server"), state: snapshot, snapped: maybe(fc.boolean()) }),
  fc.record({
    ...common,
    type: fc.constant("step"),
    state: snapshot,
    input: maybe(snapshot),
    before: maybe(snapshot),
    replay: maybe(fc.boolean()),
    dt: maybe(fc.double({ min: 0, max: 1, noNaN: true })),
  }),
  fc.record({ type: fc.constant("drawn"), t: common.t, entity: common.entity, state: snapshot }),
  fc.record({ type: fc.constant("rtt"), t: common.t, ms: fc.nat() }),
);

function encode(events) {
  const encoder = new BatchEncoder();
  for (const each of events) encoder.add(each, each.entity && { key: each.entity, name: "player", options: {} });
  const { numbers, ...tables } = encoder.seal();
  return { ...JSON.parse(JSON.stringify(tables)), numbers };
}

function rethrow(error) {
  throw error;
}

test("any events come back unchanged", () => {
  fc.assert(
    fc.property(fc.array(event, { maxLength: 60, size: "max" }), (events) => {
      expect(decodeBatch(encode(events), rethrow)).toEqual(events);
    }),
    { seed: 1 },
  );
});

test("a step that starts where the last one ended does not carry that state twice", () => {
  const fields = ["x", "y", "z"];
  const step = (tick, from) => ({
    type: "step",
    t: tick,
    entity: "1",
    tick,
    before: { fields, values: [from, 0, 0] },
    state: { fields, values: [tick, 0, 0] },
  });
  const [continuous, jumping] = [
    [step(1, 0), step(2, 1)],
    [step(1, 0), step(2, 7)],
  ];
  expect(encode(jumping).numbers.length - encode(continuous).numbers.length).toBe(3);
  expect(decodeBatch(encode(continuous), rethrow)).toEqual(continuous);
});
