import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Ack } from "../history.ts";

const MIN_ACKS = 5;
const MIN_MS = 1000;

class ImpossibleAck implements Detector {
  private readonly seen = new Sightings();
  private run: { acks: Ack[]; since: number; sendings: number; highest: number } | undefined;
  private example = "";

  constructor(private readonly entity: Entity) {}

  onStrayAck(ack: Ack, highest: number): void {
    if (!this.entity.isPredicted) return;
    const run = (this.run ??= { acks: [], since: ack.t, sendings: 0, highest });
    // A client that is paused falls behind a server that ticks by itself. Only one that keeps sending is being misread.
    if (highest > run.highest) run.sendings++;
    else if (run.sendings === 0) run.since = ack.t;
    run.highest = highest;
    if (run.acks.length < 1000) run.acks.push(ack);
    if (run.sendings < MIN_ACKS || ack.t - run.since < MIN_MS) return;
    this.example ||= `The server acknowledged tick ${ack.tick} when the highest sent was ${highest}`;
    for (const stray of run.acks.splice(0)) this.seen.add(stray);
  }

  onAck(): void {
    this.run = undefined;
  }

  explains({ t }: Experiment): boolean {
    return this.seen.near(t, MIN_MS);
  }

  finding(): Draft {
    return {
      title: "The server acknowledges input that was never sent",
      seen: this.seen,
      evidence: `${this.example}, and stayed above the client in ${this.seen.count} states. The client takes all of its pending input as applied.`,
      fix: "When the client's ticks start again, after a reconnect or a new round, reset the server's last applied input too.",
      rivals: [
        {
          cause: "ack-offset",
          test: "Check that the tick given to server() is the last input applied, and not the server's own tick.",
        },
      ],
    };
  }
}

export const impossibleAck: Cause = {
  id: "impossible-ack",
  severity: "fault",
  watch: (entity) => new ImpossibleAck(entity),
};
