import { type Guarantees, RELIABLE } from "./lane.ts";
import { copyOf, isSendable, toPayload } from "./payload.ts";
import type { Session } from "./session.ts";

/** How far a stream may run ahead of its other end before backpressure applies. */
const WINDOW_BYTES = 1024 * 1024;
/** How much may wait for a game that is not reading. Beyond it, the browser's own buffering takes over. */
const UNREAD = { bytes: 64 * 1024, items: 64 } as const;

export interface ReadOptions<Chunk> {
  guarantees?: Guarantees;
  /** Given for a stream of streams: sees each as it really arrives. */
  onStream?(stream: Chunk): Chunk;
}

/** A stream that gives what `real` does, later. It reads ahead, since a delay counts from a chunk's true arrival. */
export function delayReadable<Chunk>(
  session: Session,
  real: ReadableStream<Chunk>,
  { guarantees = RELIABLE, onStream }: ReadOptions<Chunk> = {},
): ReadableStream<Chunk> {
  const ofBytes = isByteStream(real);
  const reader = real.getReader();
  const lane = session.connection.addLane("down", guarantees);
  let controller: ReadableStreamDefaultController<Chunk> & { byobRequest?: ReadableStreamBYOBRequest | null };
  let resume = (): void => {};
  let heldBytes = 0;
  let ended = false;

  function end(tell: () => void): void {
    if (ended) return;
    ended = true;
    session.enders.delete(cutOff);
    session.connection.removeLane(lane);
    resume();
    tell();
  }
  function close(): void {
    controller.close();
    controller.byobRequest?.respond(0);
  }
  function cutOff(error: unknown, clean: boolean): void {
    end(() => (clean && onStream ? close() : controller.error(error)));
  }
  const inTurn = (signal: () => void): void => (lane.clear ? signal() : lane.after(signal));

  function pass(chunk: Chunk): void {
    if (onStream) {
      const stream = onStream(chunk);
      return inTurn(() => void (ended || controller.enqueue(stream)));
    }
    const { byteLength } = chunk as Uint8Array;
    const release = (): void => {
      heldBytes -= byteLength;
      resume();
    };
    const deliver = (): void => {
      release();
      session.count("down", byteLength);
      if (!ended) controller.enqueue(chunk);
    };
    heldBytes += byteLength;
    if (lane.clear) deliver();
    else lane.hold(byteLength, deliver, release);
  }

  async function pump(): Promise<void> {
    while (!ended) {
      if ((controller.desiredSize ?? 0) <= 0 || (guarantees.ordered && heldBytes > WINDOW_BYTES)) {
        await new Promise<void>((resolve) => (resume = resolve));
        continue;
      }
      const { done, value } = await reader.read();
      if (done) return inTurn(() => end(close));
      pass(value);
    }
  }

  const source = {
    type: ofBytes ? "bytes" : undefined,
    start: (given: typeof controller) => void (controller = given),
    pull: () => resume(),
    cancel(reason: unknown) {
      end(() => lane.discard());
      return reader.cancel(reason).catch(() => {});
    },
  } as UnderlyingDefaultSource<Chunk>;
  const stream = new ReadableStream(source, { highWaterMark: ofBytes ? UNREAD.bytes : UNREAD.items });
  if (session.cutOff) cutOff(session.cutOff.error, session.cutOff.clean);
  else session.enders.add(cutOff);
  const fail = (error: unknown): void => inTurn(() => end(() => controller.error(error)));
  pump().catch(fail);
  // A stream that the game has stopped reading must still hear of an error, and be let go.
  reader.closed.catch(fail);
  return disguise(stream, real, ReadableStream.prototype);
}

/** A stream whose writes reach `real` later. A write resolves once it is held, as it does once a socket has it. */
export function delayWritable(session: Session, real: WritableStream, guarantees = RELIABLE): WritableStream {
  const writer = real.getWriter();
  const lane = session.connection.addLane("up", guarantees);
  let controller: WritableStreamDefaultController;
  let resume = (): void => {};
  let heldBytes = 0;

  function fail(error: unknown): void {
    session.enders.delete(fail);
    controller.error(error);
    resume();
  }
  const forget = (): void => {
    session.enders.delete(fail);
    session.connection.removeLane(lane);
  };
  const inTurn = (step: () => Promise<void>): Promise<void> =>
    lane.clear ? step() : new Promise((resolve) => lane.after(() => resolve(step())));

  function write(chunk: unknown): Promise<void> | void {
    const data = typeof chunk === "object" && toPayload(chunk);
    // The browser has its own error for what is not bytes.
    if (!data || typeof data === "string" || "size" in data || !isSendable(data)) return writer.write(chunk);
    const { byteLength } = data;
    session.count("up", byteLength);
    if (lane.clear) return writer.write(chunk);
    const copy = copyOf(data);
    const release = (): void => {
      heldBytes -= byteLength;
      if (heldBytes <= WINDOW_BYTES) resume();
    };
    heldBytes += byteLength;
    lane.hold(byteLength, () => void writer.write(copy).then(release, release), release);
    if (guarantees.ordered && heldBytes > WINDOW_BYTES) return new Promise((resolve) => (resume = resolve));
  }

  const stream = new WritableStream({
    start: (given) => void (controller = given),
    write,
    close() {
      const closed = inTurn(() => writer.close());
      // A close that the link is holding must fail with the session.
      return new Promise((resolve, reject) => {
        session.enders.add(reject);
        void closed.then(resolve, reject).finally(() => session.enders.delete(reject));
      });
    },
    abort: (reason) => void inTurn(() => writer.abort(reason)).catch(() => {}),
  });
  if (session.cutOff) fail(session.cutOff.error);
  else session.enders.add(fail);
  writer.closed.then(forget, (error: unknown) => {
    // The game learns of it no sooner than of anything else that the server did.
    session.connection.afterAll("down", () => fail(error));
    session.connection.removeLane(lane);
  });
  return disguise(stream, real, WritableStream.prototype);
}

function isByteStream(stream: ReadableStream): boolean {
  try {
    stream.getReader({ mode: "byob" }).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/** Where the browser's stream is of a subclass, the stand-in joins it and hands on its members, such as `getStats`. */
function disguise<Stream extends object>(stream: Stream, real: Stream, base: object): Stream {
  const prototype = Object.getPrototypeOf(real) as object;
  if (prototype === base) return stream;
  for (const key of Object.keys(prototype)) {
    const shared = Object.getOwnPropertyDescriptor(base, key);
    Object.defineProperty(
      stream,
      key,
      shared ?? {
        configurable: true,
        get() {
          const member: unknown = Reflect.get(real, key);
          return typeof member === "function" ? member.bind(real) : member;
        },
        set: (value) => Reflect.set(real, key, value),
      },
    );
  }
  return Object.setPrototypeOf(stream, prototype) as Stream;
}
