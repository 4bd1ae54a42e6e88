import { Entity } from "../../entity.ts";
import { guarded } from "../../guard.ts";
import { wrapMethod } from "../../patch.ts";
import type { RuntimeHost } from "../runtime.ts";
import { type Controller, type Fields, pick, schemaFields } from "./internals.ts";
import { viewOf } from "./views.ts";

export interface TrackedController {
  /** Call once a patch is applied. One that acknowledges no new input never reaches `reconcile`. */
  afterPatch(): void;
  dispose(): void;
}

/** Records a reconciler's steps and results, by wrapping methods on that one instance. */
export function trackController(host: RuntimeHost, controller: Controller, name: string): TrackedController {
  const view = viewOf(controller);
  const entity = new Entity(host.recorder, name);
  const tracked = entity.handle();
  const safely = (run: () => void): void => guarded(host.recorder, `Colyseus (${name})`, run)();
  let inputFields: string[] | undefined;
  let adopting: number | undefined;
  let rewound = false;

  tracked.configure({ state: view.predicted, tickRate: Math.round(1e6 / controller.stepMs) / 1000 });

  wrapMethod(controller, "applyStep", (applyStep, self, [command]) => {
    const { tick, dt, isReplay } = controller.stepCtx;
    let input: Fields | undefined;
    safely(() => (input = pick(command as Fields, (inputFields ??= schemaFields(command)))));
    tracked.step(tick, input, () => applyStep.call(self, command), { dt, replay: isReplay });
  });

  wrapMethod(controller, "reconcile", (reconcile, self, [acked]) => {
    let drawnBefore: Map<string, number> | undefined;
    safely(() => {
      if (controller.snapThreshold > 0) drawnBefore = drawnPose(controller);
      if (view.adopted) adopting = acked;
      else tracked.server(acked, view.received());
    });
    rewound = false;
    reconcile.call(self, acked);
    safely(() => rewound && drawnBefore && wasSnapped(controller, drawnBefore) && entity.snap());
  });

  wrapMethod(controller, "adoptTruth", (adoptTruth, self) => {
    rewound = true;
    const acked = adopting;
    adopting = undefined;
    if (acked === undefined) return adoptTruth.call(self);
    let before: Fields | undefined;
    safely(() => (before = view.predicted()));
    adoptTruth.call(self);
    safely(() => before && tracked.server(acked, view.adopted?.(before)));
  });

  wrapMethod(controller, "reset", (reset, self) => {
    tracked.reset();
    reset.call(self);
  });

  controller.onDisposed(tracked.dispose);

  return {
    afterPatch() {
      const { lastAcked, input_ } = controller;
      if (lastAcked > 0 && lastAcked === input_.lastProcessed) safely(() => tracked.server(lastAcked, view.received()));
    },
    dispose: tracked.dispose,
  };
}

function drawnPose(controller: Controller): Map<string, number> {
  const { error } = controller;
  return new Map(
    controller.smoothedFields().map((field) => [field, controller.readCurrent(field) + (error[field] ?? 0)]),
  );
}

/** The SDK does not say when it gives up smoothing, so this repeats its test. */
function wasSnapped(controller: Controller, drawnBefore: Map<string, number>): boolean {
  return [...drawnBefore].some(
    ([field, drawn]) => Math.abs(drawn - controller.readCurrent(field)) > controller.snapThreshold,
  );
}
