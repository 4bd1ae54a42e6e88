import fc from "fast-check";
import { expect, test } from "vitest";
import { HEADER } from "../trace/file/format.ts";
import { openTrace } from "./open-trace.ts";
import { reportOf } from "./report.ts";

test("any valid trace, however senseless, gives a report that JSON holds unchanged", async () => {
  const special = [{ $number: "NaN" }, { $number: "-Infinity" }, { $bigint: "7" }, 1.7e308, -1.7e308, null, true, "a"];
  const value = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.constantFrom(...special));
  const state = fc.record({ x: value, v: fc.oneof(value, fc.array(value, { maxLength: 2 })) }, { requiredKeys: [] });
  const event = fc.record({
    type: fc.constantFrom("step", "step", "step", "server", "server", "input", "snap", "rtt", "expect", "check"),
    lag: fc.nat(3),
    entity: fc.constantFrom("a", "a", "a", "__proto__"),
    state,
    before: fc.option(state),
    input: state,
    reads: fc.constantFrom(null, ["Math.random"]),
    dt: fc.option(fc.constantFrom(0, 0.03, 1e300)),
    ms: fc.nat(500),
  });
  const check = async (events) => {
    const words = { id: "own", message: "Failed.", reason: "respawn" };
    const lines = events.map((line, at) => ({ ...line, ...words, t: at * 40, tick: (at >> 2) - line.lag }));
    const file = new Blob([HEADER, ...lines].map((line) => `${JSON.stringify(line)}\n`));
    const report = reportOf((await openTrace(file.stream())).analysis);
    expect(JSON.parse(JSON.stringify(report))).toEqual(report);
  };
  const trace = fc.array(event, { maxLength: 300, size: "max" });
  await fc.assert(fc.asyncProperty(trace, check), { seed: 4, numRuns: 100 });
});
