import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { isRoot } from "../../../cli/browser/install.ts";

export const NO_FIREFOX =
  "Found no Firefox, and could not install one. Install it (on Debian: sudo apt-get install firefox-esr), " +
  "or set MISPREDICT_FIREFOX to its path.";

function findFirefox(): string | undefined {
  const { MISPREDICT_FIREFOX: chosen, PATH = "", PROGRAMFILES = "" } = process.env;
  if (chosen && !existsSync(chosen)) throw new Error(`MISPREDICT_FIREFOX is "${chosen}", which does not exist.`);
  const onPath = ["firefox-esr", "firefox"].flatMap((name) => PATH.split(delimiter).map((dir) => join(dir, name)));
  const usual = ["/Applications/Firefox.app/Contents/MacOS/firefox", join(PROGRAMFILES, "Mozilla Firefox/firefox.exe")];
  return chosen || [...onPath, ...usual].find((path) => existsSync(path));
}

function installDebianPackage(): void {
  if (process.platform !== "linux" || !isRoot()) return;
  console.error("Found no Firefox. Installing Debian's firefox-esr package…");
  const env = { DEBIAN_FRONTEND: "noninteractive", ...process.env };
  for (const args of [["update"], ["install", "-y", "--no-install-recommends", "firefox-esr"]]) {
    spawnSync("apt-get", ["-qq", ...args], { stdio: ["ignore", 2, 2], env });
  }
}

/** The path of Firefox, installed first if need be and if that is possible. */
export function ensureFirefox(): string | undefined {
  if (!findFirefox()) installDebianPackage();
  return findFirefox();
}
