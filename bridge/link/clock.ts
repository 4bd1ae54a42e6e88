import { clearTimer, now, setTimer } from "../natives.ts";
import type { LaneClock } from "./lane.ts";

const NativeMessageChannel = MessageChannel;

/** Real time. What is already due goes through a message port, since nested timers are clamped to 4 ms each. */
export function pageClock(): LaneClock {
  const due: { run?: () => void }[] = [];
  let port: MessagePort | undefined;

  function openPort(): MessagePort {
    const { port1, port2 } = new NativeMessageChannel();
    port1.onmessage = () => due.shift()?.run?.();
    return port2;
  }

  return {
    now,
    after(ms, run) {
      if (ms > 0) {
        // Timers drop the fraction, so a wait under a millisecond would otherwise be asked for again and again.
        const timer = setTimer(run, Math.ceil(ms));
        return () => clearTimer(timer);
      }
      const task: { run?: () => void } = { run };
      due.push(task);
      (port ??= openPort()).postMessage(null);
      return () => (task.run = undefined);
    },
  };
}
