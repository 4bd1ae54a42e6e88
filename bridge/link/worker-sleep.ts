export type Sleep = (ms: number, wake: () => void) => void;

const { Worker: NativeWorker } = globalThis;
const SOURCE = "onmessage = ({ data: [id, ms] }) => setTimeout(() => postMessage(id), ms)";

/** Waits on a worker's timers, which no hidden tab slows. Never wakes in a page whose CSP forbids the worker. */
export function workerSleep(): Sleep {
  const waiting = new Map<number, () => void>();
  let lastId = 0;
  let worker: Worker | undefined;
  try {
    worker = new NativeWorker(URL.createObjectURL(new Blob([SOURCE], { type: "text/javascript" })));
    worker.onmessage = ({ data: id }: MessageEvent<number>) => {
      waiting.get(id)?.();
      waiting.delete(id);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker = undefined;
      waiting.clear();
    };
  } catch {
    // The caller's own timer still fires, only late.
  }
  return (ms, wake) => {
    if (!worker) return;
    waiting.set(++lastId, wake);
    worker.postMessage([lastId, ms]);
  };
}
