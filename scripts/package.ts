import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { buildExtension, EXTENSION } from "./build.ts";
import { storeFiles, STORES } from "./store-files.ts";

/** A fixed date lets a store's reviewer rebuild the same bytes. Zip keeps local time, so this is local too. */
const FILE_DATE = new Date(2000, 0, 1);

/** Gives the paths that it wrote. */
export function writeStoreZips(extension: string, folder: string): string[] {
  const { version } = JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8"));
  mkdirSync(folder, { recursive: true });
  return STORES.map((store) => {
    const path = join(folder, `mispredict-${version}-${store}.zip`);
    writeFileSync(path, zipSync(storeFiles(store, extension), { level: 9, mtime: FILE_DATE }));
    return path;
  });
}

export function main(): void {
  buildExtension();
  for (const path of writeStoreZips(EXTENSION, "release")) console.log(`Wrote ${path}`);
}
