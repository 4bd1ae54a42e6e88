import { colyseus } from "./colyseus/index.ts";
import type { Runtime } from "./runtime.ts";

export const RUNTIMES: readonly Runtime[] = [colyseus];
