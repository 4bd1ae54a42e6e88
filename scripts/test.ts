import { spawnSync } from "node:child_process";
import { ensureBrowser } from "../cli/browser/install.ts";
import { buildAll } from "./build.ts";

/** Each runner prints its own counts. */
const SUITES = [
  { name: "Unit tests", command: ["node_modules/vitest/vitest.mjs", "run"] },
  { name: "Browser tests", command: ["node_modules/@playwright/test/cli.js", "test"] },
];

export function main(): void {
  buildAll();
  console.log(`Using ${ensureBrowser()}`);
  const failed = SUITES.filter(({ name, command }) => {
    console.log(`\n${name}`);
    const env = { ...process.env, NODE_ENV: "test" };
    return spawnSync(process.execPath, command, { stdio: "inherit", env }).status !== 0;
  });
  if (failed.length > 0) throw new Error(failed.map(({ name }) => `${name} failed.`).join(" "));
}
