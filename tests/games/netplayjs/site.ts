import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { WebSocket, WebSocketServer } from "ws";
import { CLASSIC_SCRIPT } from "../../support/panel.ts";
import type { Files } from "../../support/servers.ts";

const scripts = '<script src="/netplay.js"></script><script src="/game.js"></script>';

export function gameFiles(): Files {
  return {
    "/": `<body>${scripts}`,
    // Given a `module`, the package exports to it and assigns no global, as it does in a bundle.
    "/bundled": `<body><script src="/mispredict.js"></script><script>var exports = {}, module = {};</script>${scripts}`,
    "/mispredict.js": CLASSIC_SCRIPT(),
    "/netplay.js": readFileSync(createRequire(import.meta.url).resolve("netplayjs/dist/netplay.min.js"), "utf8"),
    "/game.js": readFileSync(new URL("game.js", import.meta.url), "utf8"),
  };
}

/** Makes `sockets` a signalling server that names no STUN server, and passes on only loopback candidates. */
export function signalOn(sockets: WebSocketServer): void {
  const peers = new Map<string, WebSocket>();
  sockets.removeAllListeners("connection").on("connection", (socket) => {
    const id = `peer${peers.size}`;
    peers.set(id, socket);
    socket.send(JSON.stringify({ kind: "registration-success", clientID: id, iceServers: [] }));
    socket.on("message", (data) => {
      const { destinationID, type, payload } = JSON.parse(String(data));
      if (type === "candidate" && !/ udp \d+ 127\.0\.0\.1 /.test(payload.candidate)) return;
      peers.get(destinationID)?.send(JSON.stringify({ kind: "peer-message", sourceID: id, type, payload }));
    });
  });
}
