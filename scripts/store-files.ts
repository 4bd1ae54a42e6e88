import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type source from "../manifest.json";

export const STORES = ["chrome", "firefox"] as const;
export type Store = (typeof STORES)[number];

/** The build's manifest serves both browsers, and each store objects to the other's keys. */
function manifestFor(store: Store, manifest: typeof source): object {
  const { minimum_chrome_version, browser_specific_settings, background, ...common } = manifest;
  return store === "chrome"
    ? { ...common, minimum_chrome_version, background: { service_worker: background.service_worker } }
    : { ...common, browser_specific_settings, background: { scripts: background.scripts } };
}

/** What a store is given of the extension built in `folder`, by path. */
export function storeFiles(store: Store, folder: string): Record<string, Buffer> {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(folder, path)).isFile())
    .sort();
  const files = Object.fromEntries(paths.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]));
  const manifest = manifestFor(store, JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")));
  return {
    ...files,
    "manifest.json": Buffer.from(JSON.stringify(manifest, null, 2)),
    LICENSE: readFileSync("LICENSE"),
  };
}
