import { watchConstructor, wrapGetter, wrapMethod } from "../patch.ts";
import { isHotReloadAddress, isHotReloadGreeting } from "./dev-servers.ts";
import type { Lanes, Link } from "./link.ts";
import { byteLength, copyOf, type Payload, toPayload } from "./payload.ts";

const OPEN = 1;
const CLOSING = 2;
const CLOSED = 3;

/** What the game has been told of a socket, which lags the real one by the link's delay. */
interface Route {
  lanes: Lanes;
  opened: boolean;
  closeCalled: boolean;
  ended: boolean;
  heldBytes: number;
}

/** Sockets stay native objects: sends are held in the prototype's methods, and events by a listener that is first in line. */
export function routeWebSockets(link: Link): void {
  const { prototype } = WebSocket;
  const routes = new WeakMap<WebSocket, Route>();
  const nativeState = Object.getOwnPropertyDescriptor(prototype, "readyState")?.get as () => number;

  watchConstructor<WebSocket>("WebSocket", (socket, [, protocols]) => {
    if (isHotReloadAddress(socket.url, protocols)) return;
    const route = { lanes: link.open(), opened: false, closeCalled: false, ended: false, heldBytes: 0 };
    routes.set(socket, route);
    holdEvents(socket, route, link, () => routes.delete(socket));
  });

  wrapMethod(prototype, "send", (send, socket, args) => {
    const route = routes.get(socket);
    if (!route?.opened || route.ended || args.length < 1) return Reflect.apply(send, socket, args);
    const data = toPayload(args[0]);
    const bytes = byteLength(data);
    if (route.closeCalled && nativeState.call(socket) === OPEN) {
      route.heldBytes += bytes;
      return;
    }
    link.count("up", bytes);
    if (route.lanes.up.clear) return send.call(socket, data);
    const copy = copyOf(data);
    route.heldBytes += bytes;
    route.lanes.up.hold(() => {
      route.heldBytes -= bytes;
      if (nativeState.call(socket) === OPEN) send.call(socket, copy);
    });
  });

  wrapMethod(prototype, "close", (close, socket, args) => {
    const route = routes.get(socket);
    if (!route?.opened || route.lanes.up.clear || !isValidClose(...args)) Reflect.apply(close, socket, args);
    else route.lanes.up.hold(() => Reflect.apply(close, socket, args));
    if (route) route.closeCalled = true;
  });

  wrapGetter(prototype, "readyState", (socket, state) => {
    const route = routes.get(socket);
    if (!route?.opened || route.ended) return state;
    if (route.closeCalled) return CLOSING;
    return route.lanes.down.clear && state !== CLOSED ? state : OPEN;
  });

  wrapGetter(prototype, "bufferedAmount", (socket, bytes) => bytes + (routes.get(socket)?.heldBytes ?? 0));
}

function holdEvents(socket: WebSocket, route: Route, link: Link, forget: () => void): void {
  const { lanes } = route;
  let firstMessage = true;

  function listen<Type extends keyof WebSocketEventMap>(
    type: Type,
    listener: (event: WebSocketEventMap[Type]) => void,
  ): void {
    // Held events are dispatched again from script, so only the browser's own are trusted.
    const ifNative = (event: Event): unknown => event.isTrusted && listener(event as WebSocketEventMap[Type]);
    EventTarget.prototype.addEventListener.call(socket, type, ifNative, { capture: true });
  }

  function arrive(data: Payload, origin: string): void {
    // A browser drops what arrives after close() was called.
    if (!route.closeCalled) socket.dispatchEvent(new MessageEvent("message", { data, origin }));
  }

  function end(event: Event): void {
    const finish = (): void => {
      route.ended = true;
      link.close(lanes);
    };
    if (lanes.down.clear || !route.opened) return finish();
    event.stopImmediatePropagation();
    lanes.down.hold(() => {
      finish();
      socket.dispatchEvent(event instanceof CloseEvent ? new CloseEvent("close", event) : new Event(event.type));
    });
  }

  listen("open", () => (route.opened = true));
  listen("error", end);
  listen("close", end);
  listen("message", (event) => {
    const { data, origin } = event as MessageEvent<Payload>;
    if (firstMessage && isHotReloadGreeting(data)) {
      route.opened = false;
      link.close(lanes);
      forget();
    }
    firstMessage = false;
    if (!route.opened) return;
    if (lanes.down.clear && !route.closeCalled) return link.count("down", byteLength(data));
    event.stopImmediatePropagation();
    lanes.down.hold(() => {
      link.count("down", byteLength(data));
      // The binaryType that counts is the one set when the message reaches the game.
      if (data instanceof Blob && socket.binaryType === "arraybuffer") {
        return data.arrayBuffer().then((bytes) => arrive(bytes, origin));
      }
      arrive(data instanceof ArrayBuffer && socket.binaryType === "blob" ? new Blob([data]) : data, origin);
    });
  });
}

/** An invalid call goes straight to the browser, which throws its own error at the caller. */
function isValidClose(code?: number, reason?: string): boolean {
  const number = Number(code);
  const validCode = code === undefined || number === 1000 || (number >= 3000 && number <= 4999);
  return validCode && byteLength(String(reason ?? "")) <= 123;
}
