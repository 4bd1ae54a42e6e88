import { spawnSync } from "node:child_process";

export const EXTENSION = "dist/extension";

/** Throws once the failing tool has printed its own errors. */
function build(command: string): void {
  // Loading this file through Vite sets NODE_ENV, which would give the panel React's development build.
  const env = { ...process.env, NODE_ENV: "production" };
  const { status } = spawnSync(command, { shell: true, stdio: "inherit", env });
  if (status !== 0) throw new Error(`${command} failed; its output is above.`);
}

export function buildExtension(): void {
  build("npx --no-install vite build");
}

export function buildAll(): void {
  console.log("Building the extension and the demo…");
  build("npm run --silent build");
  build("npm run --silent build:demo");
}
