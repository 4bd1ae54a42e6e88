import fc from "fast-check";
import { expect, test } from "vitest";
import { Lane } from "./lane.ts";
import { LinkModel } from "./model.ts";

function setUp(random = () => 0.5) {
  let time = 0;
  const timers = new Set();
  const clock = {
    now: () => time,
    after(ms, run) {
      const timer = { at: time + Math.ceil(ms), run };
      timers.add(timer);
      return () => timers.delete(timer);
    },
  };
  const model = new LinkModel();
  const lane = new Lane(model, clock, random, () => {});
  const arrived = [];
  return {
    arrived,
    configure: (settings) => (model.configure(settings, time), lane.reschedule()),
    send(message) {
      const deliver = () => void arrived.push({ message, at: time });
      if (lane.clear) deliver();
      else lane.hold(deliver);
    },
    advance(ms) {
      const end = time + ms;
      for (let [timer] = timers; timer?.at <= end; [timer] = timers) {
        timers.delete(timer);
        time = timer.at;
        timer.run();
      }
      time = end;
    },
  };
}

test("half the latency passes each way, and a stall holds everything until it ends", () => {
  const link = setUp();
  link.configure({ latency: 100, stall: { ms: 500, everySeconds: 2 } });
  link.send("early");
  link.advance(1600);
  link.send("stalled");
  link.advance(1000);
  expect(link.arrived.map(({ at }) => at)).toEqual([50, 2000]);
});

test("every message arrives once and in order, whatever the settings do in flight", () => {
  const stall = fc.record({ ms: fc.nat(900), everySeconds: fc.integer({ min: 1, max: 3 }) });
  const settings = fc.record({ latency: fc.nat(400), jitter: fc.nat(400), stall }, { requiredKeys: [] });
  const actions = fc.array(fc.oneof(fc.constant("send"), fc.nat(300), settings), { maxLength: 200, size: "max" });
  fc.assert(
    fc.property(actions, fc.infiniteStream(fc.nat(100)), (script, luck) => {
      const link = setUp(() => luck.next().value / 100);
      const sent = [];
      for (const action of script) {
        if (action === "send") link.send(sent.push(sent.length) - 1);
        else if (typeof action === "number") link.advance(action);
        else link.configure(action);
      }
      link.advance(5000);
      expect(link.arrived.map(({ message }) => message)).toEqual(sent);
    }),
    { seed: 3 },
  );
});
