import { Session } from "../analysis/session.ts";
import type { LinkSettings } from "../trace/link.ts";
import type { PanelHost, Site } from "./host.ts";
import type { LiveCommands, LiveStatus, Source } from "./source.ts";

const POLL_MS = 400;
const PAGE_LOAD_GRACE_MS = 3000;

/** Turns a running session into sources, at a pace that leaves the processor to the game. */
export class LiveFeed implements LiveCommands {
  readonly #host: PanelHost;
  readonly #session: Session;
  #site: Site | null = null;
  #silentSince: number | null = null;
  #shown: { revision: number; bridge: LiveStatus["bridge"] } | null = null;
  #listener: (source: Source) => void = () => {};

  constructor(host: PanelHost) {
    this.#host = host;
    this.#session = new Session(host.connection, (text) => Uint8Array.fromBase64(text));
  }

  watch(listener: (source: Source) => void): void {
    this.#listener = listener;
    this.#host.onSite((site) => {
      this.#site = site;
      this.#silentSince = null;
      this.#publish();
    });
    this.#poll();
  }

  read(): Source {
    const { analysis, paused, controls, versionProblem } = this.#session;
    const runtimes = [...new Set(this.#session.pages().flatMap((page) => page.runtimes))];
    const bridge = this.#checkBridge();
    return { analysis, live: { site: this.#site, bridge, runtimes, paused, link: controls.link, versionProblem } };
  }

  setPaused(paused: boolean): void {
    this.#session.setPaused(paused);
    this.#publish();
  }

  setLink(link: LinkSettings): void {
    this.#session.setControls({ link });
    this.#publish();
  }

  clear(): void {
    this.#session.clear();
    this.#publish();
  }

  reloadPage(): void {
    this.#host.reloadPage();
    this.#silentSince = null;
    this.#publish();
  }

  #checkBridge(): LiveStatus["bridge"] {
    if (this.#session.pages().length > 0) {
      this.#silentSince = null;
      return "answering";
    }
    this.#silentSince ??= performance.now();
    return performance.now() - this.#silentSince < PAGE_LOAD_GRACE_MS ? "awaited" : "silent";
  }

  #publish(): void {
    this.#shown = { revision: this.#session.revision, bridge: this.#checkBridge() };
    this.#listener(this.read());
  }

  #poll(): void {
    // A hidden panel gets no animation frames, so the polling rests with it.
    setTimeout(() => requestAnimationFrame(() => this.#poll()), POLL_MS);
    if (this.#shown?.revision !== this.#session.revision || this.#shown?.bridge !== this.#checkBridge())
      this.#publish();
  }
}
