import type { Cause } from "../diagnosis/detector.ts";
import { ackOffset } from "./ack-offset.ts";
import { authorityWrite } from "./authority-write.ts";
import { clockDrift } from "./clock-drift.ts";
import { correctionStorm } from "./correction-storm.ts";
import { drawnOffset } from "./drawn-offset.ts";
import { hiddenInput } from "./hidden-input.ts";
import { hiddenState } from "./hidden-state.ts";
import { impossibleAck } from "./impossible-ack.ts";
import { inputTimeline } from "./input-timeline.ts";
import { lagSpike } from "./lag-spike.ts";
import { neverReconciled } from "./never-reconciled.ts";
import { nonFinite } from "./non-finite.ts";
import { notRewound } from "./not-rewound.ts";
import { outsideEvent } from "./outside-event.ts";
import { outsideWrite } from "./outside-write.ts";
import { replayEffect } from "./replay-effect.ts";
import { replayGap } from "./replay-gap.ts";
import { rounding } from "./rounding.ts";
import { ruleMismatch } from "./rule-mismatch.ts";
import { serverClamp } from "./server-clamp.ts";
import { serverWrite } from "./server-write.ts";
import { smoothedTeleport } from "./smoothed-teleport.ts";
import { snap } from "./snap.ts";
import { unexplained } from "./unexplained.ts";
import { variableTimestep } from "./variable-timestep.ts";
import { worldMismatch } from "./world-mismatch.ts";

/**
 * A correction goes to the first cause that explains it. Structure comes before rules, because a misaligned diff blames
 * the wrong field, and the narrow patterns come before the broad ones.
 */
export const CAUSES: readonly Cause[] = [
  nonFinite,
  impossibleAck,
  authorityWrite,
  replayGap,
  notRewound,
  neverReconciled,
  outsideWrite,
  variableTimestep,
  hiddenInput,
  hiddenState,
  clockDrift,
  ackOffset,
  worldMismatch,
  inputTimeline,
  serverWrite,
  serverClamp,
  ruleMismatch,
  replayEffect,
  drawnOffset,
  unexplained,
  correctionStorm,
  snap,
  smoothedTeleport,
  lagSpike,
  outsideEvent,
  rounding,
];
