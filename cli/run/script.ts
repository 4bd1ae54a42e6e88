import { Console } from "node:console";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { InputError } from "../../trace/schema.ts";
import { firstLineOf } from "../output/text.ts";

export interface Script {
  /** `player` counts from 1. */
  play(page: Page, player: number): unknown;
  /** Hears what the script throws from a timer, or from a promise that it did not await. */
  onStrayError: (error: unknown) => void;
}

const LINGER_MS = 200;

/** Lends `work` the script at `path`, if there is one. */
export async function withScript<Result>(
  path: string | undefined,
  work: (script?: Script) => Promise<Result>,
): Promise<Result> {
  if (path === undefined) return work();
  try {
    return await work(await loadScript(path));
  } finally {
    // A script's own timers and sockets would keep the process alive for ever.
    setTimeout(() => process.stdout.write("", () => process.exit()), LINGER_MS).unref();
  }
}

async function loadScript(path: string): Promise<Script> {
  if (!existsSync(path)) throw new InputError(`--script ${path}: There is no such file.`);
  // Standard output is the report's.
  globalThis.console = new Console(process.stderr);
  const exported: { default?: unknown } = await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw new InputError(`--script ${path} cannot be loaded: ${firstLineOf(error)}`);
  });
  if (typeof exported.default !== "function") {
    throw new InputError(`--script ${path} must have a function as its default export: async (page, player) => {…}`);
  }
  let early: { error: unknown } | undefined;
  const play = exported.default as Script["play"];
  const script: Script = {
    play(page, player) {
      if (early) throw early.error;
      return play(page, player);
    },
    onStrayError: (error) => void (early ??= { error }),
  };
  // Node would exit with 1, which reads as a fault in the game.
  process.on("uncaughtException", (error) => script.onStrayError(error));
  return script;
}
