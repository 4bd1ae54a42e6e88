import type { Direction } from "../../trace/link.ts";
import type { Connection } from "./connection.ts";
import type { Link } from "./link.ts";
import { withoutQuery } from "./payload.ts";

/** Ends one of the game's streams. `clean` is true when the game closed the session itself. */
type Ender = (error: unknown, clean: boolean) => void;

/** A WebTransport session as the game sees it, which lags the real one by the link's delay. */
export class Session {
  readonly connection: Connection;
  readonly closed: Promise<WebTransportCloseInfo>;
  readonly enders = new Set<Ender>();
  /** Set once the game has been told of an end that the real session did not cause. */
  cutOff: { error: unknown; clean: boolean } | undefined;
  private ready = false;
  private resolve: (info: WebTransportCloseInfo) => void = () => {};
  private reject: (error: unknown) => void = () => {};

  constructor(
    private readonly link: Link,
    url: string,
    real: Pick<WebTransport, "ready" | "closed">,
    private readonly reallyClose: () => void,
  ) {
    this.connection = link.open("WebTransport", withoutQuery(url), () => this.drop());
    this.closed = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
    // As natively, a game need not watch it.
    this.closed.catch(() => {});
    const signals = this.connection.addLane("down");
    const settle = (tell: () => void): void => {
      const finish = (): void => {
        link.close(this.connection);
        tell();
      };
      if (this.ready && !signals.clear) this.connection.afterAll("down", finish);
      else finish();
    };
    real.ready.then(
      () => (this.ready = true),
      () => {},
    );
    real.closed.then(
      (info) => settle(() => this.resolve(info)),
      (error: unknown) => settle(() => this.reject(error)),
    );
  }

  count(direction: Direction, bytes: number): void {
    this.link.count(direction, bytes);
  }

  /** The game sees it closed at once, and the real one closes behind what was written. */
  close(info: WebTransportCloseInfo | undefined, nativeClose: () => void): void {
    if (this.cutOff) return;
    const { connection } = this;
    const lanes = [...connection.lanesGoing("up"), ...connection.lanesGoing("down")];
    if (!this.ready || lanes.every((lane) => lane.clear)) return nativeClose();
    this.resolve({ closeCode: (info?.closeCode ?? 0) >>> 0, reason: String(info?.reason ?? "") });
    this.cut(sessionError("The session is closed."), true);
    connection.afterAll("up", nativeClose);
  }

  private drop(): void {
    this.reallyClose();
    if (!this.ready || this.cutOff) return;
    const error = sessionError("Connection lost.");
    this.connection.discard();
    this.link.close(this.connection);
    this.reject(error);
    this.cut(error, false);
  }

  private cut(error: unknown, clean: boolean): void {
    this.cutOff = { error, clean };
    for (const end of this.enders) end(error, clean);
    this.enders.clear();
  }
}

/** The standard takes a message and options; Chromium has taken one object, with no say in the source. */
function sessionError(message: string): WebTransportError {
  try {
    const error = new WebTransportError(message, { source: "session" });
    if (error.message === message) return error;
  } catch {
    // The other form is tried below.
  }
  const error = Reflect.construct(WebTransportError, [{ message }]) as WebTransportError;
  return Object.defineProperty(error, "source", { value: "session" });
}
