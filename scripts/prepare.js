// Plain JavaScript, because npm also runs it where the development dependencies were left out.
import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";

const { npm_command: command, npm_config_local_prefix: project, npm_config_ignore_scripts: ignore } = process.env;

// npm runs `prepare` after it installs this folder's own dependencies, too. A build follows that anyway: the user's,
// `npm start`'s, or a second `prepare` when this folder is the clone behind a git install.
const installsOwnDependencies =
  ["ci", "install"].includes(command) && project !== undefined && realpathSync(project) === realpathSync(".");

// npm 10 runs `prepare` for a pack in spite of --ignore-scripts.
if (!installsOwnDependencies && ignore !== "true") {
  // Standard output stays empty for the file name that `npm pack` prints.
  const { status } = spawnSync("npm run --silent build", {
    shell: true,
    stdio: ["ignore", 2, 2],
    env: { ...process.env, NODE_ENV: "production" },
  });
  process.exitCode = status ?? 1;
}
