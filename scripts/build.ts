import { spawnSync } from "node:child_process";

/** Builds the extension and the demo. Throws once the failing tool has printed its own errors. */
export function buildAll(): void {
  console.log("Building the extension and the demo…");
  for (const script of ["build", "build:demo"]) {
    // Loading this file through Vite sets NODE_ENV, which would give the panel React's development build.
    const env = { ...process.env, NODE_ENV: "production" };
    const { status } = spawnSync(`npm run --silent ${script}`, { shell: true, stdio: "inherit", env });
    if (status !== 0) throw new Error(`npm run ${script} failed; its output is above.`);
  }
}
