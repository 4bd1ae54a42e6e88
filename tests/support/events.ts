import type { Page } from "@playwright/test";
import { decodeBatch } from "../../trace/batch-decoder.ts";
import type { TraceEvent } from "../../trace/events.ts";
import { type Command, type ConnectionInfo, type Controls, FROM_BRIDGE, TO_BRIDGE } from "../../trace/protocol.ts";

export interface BridgeHost {
  /** The id by which commands name this document. */
  id: string;
  /** All that has arrived so far. Entities go by their keys, and what the schema refuses is thrown. */
  events<Type extends TraceEvent["type"]>(type: Type): Promise<(TraceEvent & { type: Type })[]>;
  /** As of the latest status. */
  connections(): Promise<ConnectionInfo[]>;
  lease(controls: Controls): Promise<void>;
  send(command: Command): Promise<void>;
}

/** Stands in for the panel inside the current document, to read the bridge's events as they are. */
export async function hostBridge(page: Page): Promise<BridgeHost> {
  const host = await page.evaluateHandle(
    ([from, to]) => {
      const send = (command) => document.dispatchEvent(new CustomEvent(to, { detail: JSON.stringify(command) }));
      const host = { id: "", batches: [], connections: [], controls: { link: {} }, send };
      document.addEventListener(from, ({ detail }) => {
        const message = JSON.parse(detail);
        const page = (host.id = message.page);
        if (message.type === "batch") host.batches.push(message);
        else host.connections = message.connections;
        queueMicrotask(() => {
          if (message.type === "batch") return send({ type: "received", page, seq: message.seq });
          send({ type: "lease", controls: host.controls });
          if (message.sent === null) send({ type: "resume", page, after: 0 });
        });
      });
      send({ type: "attach" });
      return host;
    },
    [FROM_BRIDGE, TO_BRIDGE],
  );

  function decode(batch) {
    const numbers = new Float64Array(new Uint8Array(Buffer.from(batch.numbers, "base64")).buffer);
    return decodeBatch({ ...batch, numbers }, (error) => {
      throw error;
    });
  }

  return {
    id: await host.evaluate(({ id }) => id),
    async events(type) {
      const batches = await host.evaluate(({ batches }) => batches);
      return batches.flatMap(decode).filter((event) => event.type === type);
    },
    connections: () => host.evaluate(({ connections }) => connections),
    lease: (controls) =>
      host.evaluate(
        (host, controls) => void host.send({ type: "lease", controls: (host.controls = controls) }),
        controls,
      ),
    send: (command) => host.evaluate(({ send }, command) => void send(command), command),
  };
}
