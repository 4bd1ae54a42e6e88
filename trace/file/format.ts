import type { TraceEvent } from "../events.ts";

export const HEADER = { type: "header", format: "mispredict", version: 1 } as const;

/** The live analysis stopped waiting for more evidence here, so a reader that is to agree with it does the same. */
export interface SettleEvent {
  type: "settle";
  t: number;
}

export type FileEvent = TraceEvent | SettleEvent;
