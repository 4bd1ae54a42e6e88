// Runs the benchmarks named on the command line, or all of them.
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const folder = new URL(".", import.meta.url);
const known = readdirSync(folder).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? []);
const asked = process.argv.length > 2 ? process.argv.slice(2) : known;

for (const name of asked) {
  if (!known.includes(name)) throw new Error(`There is no benchmark "${name}". There are: ${known.join(", ")}.`);
  console.log(`\n== ${name} ==`);
  const { module } = await runnerImport(fileURLToPath(new URL(`${name}.ts`, folder)));
  await module.default();
}
