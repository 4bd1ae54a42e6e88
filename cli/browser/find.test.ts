import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { findBrowser } from "./find.ts";

describe.skipIf(process.platform === "win32")("findBrowser", () => {
  const folder = mkdtempSync(join(tmpdir(), "mispredict-find-"));
  writeFileSync(join(folder, "chromium"), "", { mode: 0o644 });
  writeFileSync(join(folder, "google-chrome"), "", { mode: 0o755 });
  writeFileSync(join(folder, "my-browser"), "", { mode: 0o755 });
  afterAll(() => rmSync(folder, { recursive: true }));

  it("takes the first browser on PATH that can run", () => {
    expect(findBrowser({ PATH: folder })).toBe(join(folder, "google-chrome"));
  });

  it.each(["my-browser", join(folder, "my-browser")])("prefers the setting, as a name or a path (%#)", (setting) => {
    expect(findBrowser({ PATH: folder, MISPREDICT_BROWSER: setting })).toBe(join(folder, "my-browser"));
  });

  it("refuses a setting that names no program, and does not fall back", () => {
    expect(() => findBrowser({ PATH: folder, MISPREDICT_BROWSER: folder })).toThrow(
      /MISPREDICT_BROWSER.*not a program/,
    );
  });
});
