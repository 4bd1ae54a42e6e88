import { type Controller, type Fields, pick, type Reconciler, schemaFields, type SimReconciler } from "./internals.ts";

/** Where one kind of controller keeps the two states. */
export interface ControllerView {
  predicted(): Fields;
  /** The server's values, as far as they can be read without a rewind. */
  received(): Fields;
  /** Present where more of the server's state appears once it is adopted. Takes the prediction from before. */
  adopted?(before: Fields): Fields;
}

export function viewOf(controller: Controller): ControllerView {
  return "local" in controller ? reconcilerView(controller) : simView(controller);
}

function reconcilerView(reconciler: Reconciler): ControllerView {
  const { local, instance, fields } = reconciler;
  const unlisted = schemaFields(instance).filter((field) => !fields.includes(field));
  return {
    predicted: () => local,
    received() {
      const state = pick(instance, fields);
      // The step uses it and the server sends it, yet no rewind restores it: a bug that shows only if it is compared.
      for (const field of unlisted) {
        if (Object.hasOwn(local, field) && typeof instance[field] !== "object") state[field] = instance[field];
      }
      return state;
    },
  };
}

/** The world may hold a whole physics engine, so only its bound parts and its pose are read. */
function simView(sim: SimReconciler): ControllerView {
  const world = sim.worldHandle;
  const parts = sim.bindings.map((binding) => ({
    ...binding,
    name: Object.keys(world).find((key) => world[key] === binding.mirror) ?? "part",
  }));
  const adoptedPoseFields = new Set<string>();
  const pose = (): Fields => ({ ...sim.readPose?.(world) });

  function received(): Fields {
    const state: Fields = {};
    for (const { name, source, fields } of parts) state[name] = pick(source, fields);
    return state;
  }

  return {
    received,
    predicted() {
      const state = pose();
      for (const { name, mirror } of parts) state[name] = mirror;
      return state;
    },
    adopted(before) {
      const after = pose();
      // A pose field that adopting has never changed may be the client's own, and would read as a false correction.
      for (const field in after) if (!Object.is(before[field], after[field])) adoptedPoseFields.add(field);
      return { ...pick(after, [...adoptedPoseFields]), ...received() };
    },
  };
}
