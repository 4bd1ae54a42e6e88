import { now } from "../../natives.ts";
import { wrapMethod } from "../../patch.ts";

const PING = /^42(?:\/[^,]*,)?\["RTT(Query|Response)",(\d+)\]$/;
const MAX_PING_LENGTH = 200;
const MAX_UNANSWERED = 64;

/** Times Lance's own pings on a socket.io socket, since nothing leads from a game engine to its network monitor. */
export function timePings(socket: WebSocket, onRoundTrip: (ms: number) => void): void {
  const sentAt = new Map<string | undefined, number>();

  function notice(data: unknown): void {
    const [, kind, id] = (typeof data === "string" && data.length < MAX_PING_LENGTH && PING.exec(data)) || [];
    if (kind === "Query") {
      if (sentAt.size >= MAX_UNANSWERED) sentAt.clear();
      sentAt.set(id, now());
    } else if (kind === "Response" && sentAt.has(id)) {
      onRoundTrip(now() - (sentAt.get(id) as number));
      sentAt.delete(id);
    }
  }

  wrapMethod(socket, "send", (send, self, args) => {
    notice(args[0]);
    send.apply(self, args);
  });
  socket.addEventListener("message", ({ data }) => notice(data));
}
