import { hasShape, type Runtime } from "../runtime.ts";
import { NAME, type Room, TrackedRoom } from "./room.ts";

const attached = new WeakMap<object, TrackedRoom>();

function isRoom(handle: object): handle is Room {
  return hasShape(handle, { on: "function" }) && "rtt" in handle && ("prediction" in handle || "render" in handle);
}

export const irtio: Runtime = {
  name: NAME,

  attach(host, room, name, options) {
    if (!isRoom(room)) return undefined;
    host.found(NAME);
    const known = attached.get(room);
    const tracked = known && !known.disposed ? known : new TrackedRoom(host, room, name ?? "room");
    attached.set(room, tracked);
    tracked.classify = options?.classify ?? tracked.classify;
    return tracked.handle;
  },
};
