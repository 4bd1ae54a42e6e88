import { expect, test } from "vitest";
import { LINK_PRESETS } from "../../trace/link.ts";
import { applySetting, LINK_SETTINGS, oneWaySetting, presetName } from "./link-settings.ts";

const setting = (label: string) => LINK_SETTINGS.find((candidate) => candidate.label === label)!;

test("a setting changes alone, and empty text or zero turns it off", () => {
  expect(applySetting({ jitter: 5 }, setting("Latency"), " 150 ms")).toStrictEqual({ jitter: 5, latency: 150 });
  expect(applySetting({ jitter: 5 }, setting("Jitter"), "0")).toStrictEqual({});
  expect(applySetting({ stall: { ms: 1, everySeconds: 1 } }, setting("Stall"), "")).toStrictEqual({});
});

test.each(["-1", "fast", "1e3", "0x10", "10001", "1,5"])("a latency of %j is refused", (text) => {
  expect(() => applySetting({}, setting("Latency"), text)).toThrow("from 0 to 10000");
});

test("settings are named after the preset that they equal", () => {
  for (const { name, settings } of LINK_PRESETS) expect(presetName({ ...settings })).toBe(name);
  expect([presetName({}), presetName({ latency: 7 })]).toEqual(["Off", "Custom"]);
});

test("a direction's zero is kept, and its empty box hands it back to the link", () => {
  const upLoss = oneWaySetting("up", "loss");
  expect(applySetting({ loss: 5 }, upLoss, "0%")).toStrictEqual({ loss: 5, up: { loss: 0 } });
  expect(applySetting({ loss: 5, up: { loss: 0 } }, upLoss, "")).toStrictEqual({ loss: 5 });
});
