import { readdirSync } from "node:fs";
import { runnerImport } from "vite";
import { ensureBrowser } from "../cli/browser/install.ts";
import { buildAll } from "./build.ts";

/** Runs the benchmarks named, or all of them. */
export async function main(names: string[]): Promise<void> {
  const known = readdirSync("bench").flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${known.join(", ")}.`);
  buildAll();
  console.log(`Using ${ensureBrowser()}`);
  for (const name of names.length > 0 ? names : known) {
    console.log(`\n== ${name} ==`);
    const { module } = await runnerImport<{ default(): unknown }>(`./bench/${name}.ts`);
    await module.default();
  }
}
