import { expect, test } from "vitest";
import { formatReport } from "./terminal-report.ts";

const finding = (cause, more) => ({
  ...{ cause, severity: "fault", entity: "player", fields: ["vx"], firstTick: 14, count: 2, lastSeen: 3 },
  ...{ title: "Title", evidence: "Evidence.", fix: "Change it.", rivals: [], ...more },
});

test("a symptom is nested under its cause, with the call site, rivals and unchecked causes, wrapped", () => {
  const findings = [
    finding("cause", {
      site: { url: "game.js", line: 7 },
      rivals: [{ cause: "rival", test: "Try it again on a link with no jitter at all." }],
    }),
    finding("game:own", { severity: "note", entity: null, fields: [], firstTick: null, fix: "" }),
    finding("effect", { severity: "warning", symptomOf: "cause" }),
  ];
  const entities = [{ id: "player", results: 9, corrections: 2, snaps: 1, fields: {} }];
  const unchecked = [{ entity: "player", causes: ["a", "b"], reason: "No inputs." }];
  const report = { version: 1, seconds: 4, rtt: null, entities, findings, unchecked, skipped: [], warnings: [] };
  expect(formatReport(report, { width: 64, colour: false })).toBe(`1 fault (cause): 2 of 9 results corrected.
4.0 s recorded, no round trip measured.

FAULT cause: Title
  player: vx. Seen 2 times, first at tick 14, last at 3.0 s.
  Evidence.
  Called from game.js:7
  Fix: Change it.
  Could also be rival: Try it again on a link with no jitter at
  all.

    WARNING effect, a symptom of cause: Title
      player: vx. Seen 2 times, first at tick 14, last at 3.0 s.
      Evidence.
      Fix: Change it.

NOTE game:own: Title
  Seen 2 times, last at 3.0 s.
  Evidence.

Entities
  player: 2 of 9 results corrected, 1 snap

Could not be checked
  player (a, b): No inputs.
`);
});
