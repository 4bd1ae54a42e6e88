// The one script in plain JavaScript: on a fresh clone nothing that can load TypeScript is installed yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const LOCK = "package-lock.json";
/** npm's own record of what it last installed. */
const INSTALLED = "node_modules/.package-lock.json";

/** @returns {Record<string, { version?: string, optional?: boolean }>} */
function packagesIn(/** @type {string} */ file) {
  return JSON.parse(readFileSync(file, "utf8")).packages;
}

/** Compares versions, not file times, which every checkout and pull would change. */
function isInstalled() {
  if (!existsSync(INSTALLED)) return false;
  const installed = packagesIn(INSTALLED);
  return Object.entries(packagesIn(LOCK)).every(([path, { version, optional }]) =>
    path in installed ? installed[path].version === version : path === "" || optional,
  );
}

function checkNode() {
  const needed = JSON.parse(readFileSync("package.json", "utf8")).engines.node.replace(">=", "");
  if (process.versions.node.localeCompare(needed, "en", { numeric: true }) < 0) {
    throw new Error(`Mispredict needs Node ${needed} or later, and this is ${process.versions.node}.`);
  }
}

function install() {
  console.log("Installing dependencies…");
  // Colyseus warns that it wants a newer Node than it needs; a shell finds npm.cmd on Windows.
  const { status } = spawnSync("npm ci --include=dev --no-audit --no-fund --loglevel=error", {
    shell: true,
    stdio: "inherit",
  });
  if (status !== 0) throw new Error("npm ci failed; its output is above.");
}

try {
  const [task, ...args] = process.argv.slice(2);
  process.chdir(fileURLToPath(new URL("..", import.meta.url)));
  checkNode();
  if (!isInstalled()) install();
  const { runnerImport } = await import("vite");
  const { module } = await runnerImport(`./scripts/${task}.ts`);
  await module.main(args);
} catch (error) {
  console.error(`\n${error instanceof Error ? error.message : error}`);
  process.exit(1);
}
