import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export interface QuicServer {
  address: { url: string; hash: number[] };
  close(): Promise<void>;
}

const ENVIRONMENT = fileURLToPath(new URL("../../node_modules/.cache/aioquic", import.meta.url));
const PYTHON = `${ENVIRONMENT}/bin/python`;
const SCRIPT = fileURLToPath(new URL("webtransport_server.py", import.meta.url));

/** No WebTransport server on npm installs without a download from elsewhere. Gives the reason if this one cannot. */
export function installAioquic(): string | undefined {
  if (spawnSync(PYTHON, ["-c", "import aioquic"]).status === 0) return undefined;
  const args = ["create", "-y", "-q", "-p", ENVIRONMENT, "--override-channels", "-c", "conda-forge", "aioquic"];
  const { status, error, stderr } = spawnSync("micromamba", args, { encoding: "utf8", timeout: 180_000 });
  return status === 0 ? undefined : `micromamba could not install aioquic: ${error?.message ?? stderr}`;
}

export async function startQuicServer(): Promise<QuicServer> {
  const server = spawn(PYTHON, [SCRIPT], { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  if (typeof line !== "string") throw new Error("The WebTransport server exited as it started.");
  return {
    address: JSON.parse(line),
    async close() {
      server.stdin.end();
      await exited;
    },
  };
}
