import { LIMITS } from "../trace/limits.ts";
import type { AttachOptions, PageApi, Tracked, TrackOptions } from "./api-types.ts";
import { Channel } from "./channel.ts";
import { Entity } from "./entity.ts";
import { guarded } from "./guard.ts";
import { Link } from "./link/link.ts";
import { TRANSPORTS } from "./link/transports.ts";
import { now } from "./natives.ts";
import { Recorder } from "./recorder.ts";
import { RUNTIMES } from "./runtimes/index.ts";
import type { RuntimeHost } from "./runtimes/runtime.ts";

function install(): void {
  const recorder = new Recorder();
  const link = new Link(recorder);
  const found = new Set<string>();

  function track<State>(name: string, options: TrackOptions<State>): Tracked<State> {
    found.add("page API");
    const handle = new Entity<State>(recorder, typeof name === "string" ? name : "entity").handle();
    handle.configure(options);
    return handle;
  }

  const rtt = guarded(recorder, "rtt", (ms: number, kind?: "ping" | "ack") => {
    recorder.record({ type: "rtt", t: now(), ms: Number(ms), kind: kind === "ack" ? kind : undefined });
  });

  const host: RuntimeHost = { recorder, found: (runtime) => found.add(runtime), rtt };

  const attach = guarded(recorder, "attach", (handle: object, options?: AttachOptions) => {
    if (RUNTIMES.some((runtime) => runtime.attach?.(host, handle, options ?? {}))) return;
    throw new Error(
      `this is no object of a supported runtime or version (${RUNTIMES.map(({ name }) => name).join(", ")})`,
    );
  });

  const api: PageApi = { track, rtt, attach };
  Object.defineProperty(window, "__MISPREDICT__", { value: api, configurable: true, writable: true });

  for (const transport of TRANSPORTS) guarded(recorder, "The link", transport)(link);
  for (const runtime of RUNTIMES) guarded(recorder, runtime.name, () => runtime.watch?.(host))();

  new Channel(recorder, {
    describe: () => ({ runtimes: [...found], sockets: link.openConnections }),
    apply: (controls) => link.configure(controls.link),
  });

  const noteLoad = (): void => recorder.record({ type: "load", t: now(), url: location.href.slice(0, LIMITS.text) });
  if (window === window.top) noteLoad();
  addEventListener("pageshow", ({ persisted }) => persisted && window === window.top && noteLoad());
  addEventListener("pagehide", () => {
    link.flushUplink();
    recorder.seal();
  });
}

// A page can be matched twice, by the manifest and by a site that the user switched on.
if (!("__MISPREDICT__" in window)) install();
