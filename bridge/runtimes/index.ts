import { colyseus } from "./colyseus/index.ts";
import { netplayjs } from "./netplayjs/index.ts";
import { lance } from "./lance/index.ts";
import type { Runtime } from "./runtime.ts";

export const RUNTIMES: readonly Runtime[] = [colyseus, lance, netplayjs];
