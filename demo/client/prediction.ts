import type { InputHandle, Predict, Reconciler, SimReconciler, StepContext } from "@colyseus/sdk";
import type { Point } from "../game/level.ts";
import { SHIP_FIELDS, type Command, type Ship } from "../game/rules.ts";
import type { Arena, Input, ShipState } from "../game/schema.ts";

export interface PredictionSetup {
  runtime: "reconciler" | "sim";
  /** What a rewind restores. */
  fields: (keyof Ship)[];
  /** `predict.sim` does so whatever this says. */
  rewindAlways: boolean;
}

export interface PredictionParts {
  predict: Predict<Arena>;
  input: InputHandle<Input>;
  truth: ShipState;
  step(context: StepContext, ship: Ship, command: Command): void;
  onReconcile(acked: number): void;
}

export interface Prediction {
  reconciler: Reconciler | SimReconciler;
  ship: Ship;
  /** Between ticks, and with corrections eased in. */
  smoothed(): Point;
}

const SMOOTH_MS = 65;

export function copyShip({ x, y, vx, vy, energy, cooldown }: Ship): Ship {
  return { x, y, vx, vy, energy, cooldown };
}

function withReconciler({ predict, truth, ...options }: PredictionParts, setup: PredictionSetup): Prediction {
  // Colyseus skips the rewind after a correct prediction, unless a string is among the fields.
  const fields = setup.rewindAlways ? [...setup.fields, "name" as const] : setup.fields;
  const reconciler = predict.reconciler(truth, { ...options, fields, smoothMs: SMOOTH_MS });
  const ship = Object.assign(reconciler.state, copyShip(truth));
  return { reconciler, ship, smoothed: () => ({ x: reconciler.value("x"), y: reconciler.value("y") }) };
}

function withSim({ predict, truth, step, ...options }: PredictionParts): Prediction {
  const reconciler = predict.sim({
    ...options,
    world: { ship: truth },
    step: (context, world, command) => step(context, world.ship, command),
    smoothMs: SMOOTH_MS,
  });
  const smoothed = (): Point => ({ x: reconciler.value("ship.x"), y: reconciler.value("ship.y") });
  return { reconciler, ship: reconciler.world.ship, smoothed };
}

/** A bound schema is always restored whole, so restoring only some fields takes a world adopted by hand. */
function withAdoptedSim(
  { predict, truth, step, ...options }: PredictionParts,
  { fields }: PredictionSetup,
): Prediction {
  const ship = copyShip(truth);
  const reconciler = predict.sim({
    ...options,
    world: { ship },
    step: (context, world, command) => step(context, world.ship, command),
    adopt: (world) => fields.forEach((field) => (world.ship[field] = truth[field])),
    pose: (world) => ({ x: world.ship.x, y: world.ship.y }),
    smoothMs: SMOOTH_MS,
  });
  return { reconciler, ship, smoothed: () => ({ x: reconciler.value("x"), y: reconciler.value("y") }) };
}

export function startPrediction(parts: PredictionParts, setup: PredictionSetup): Prediction {
  if (setup.runtime === "reconciler") return withReconciler(parts, setup);
  return setup.fields.length === SHIP_FIELDS.length ? withSim(parts) : withAdoptedSim(parts, setup);
}
