import { colyseus } from "./colyseus/index.ts";
import { netplayjs } from "./netplayjs/index.ts";
import { lance } from "./lance/index.ts";
import { irtio } from "./irtio/index.ts";
import { nebula } from "./nebula/index.ts";
import type { Runtime } from "./runtime.ts";
import { spawnite } from "./spawnite/index.ts";

export const RUNTIMES: readonly Runtime[] = [colyseus, lance, netplayjs, irtio, spawnite, nebula];
