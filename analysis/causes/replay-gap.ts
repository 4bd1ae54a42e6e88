import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Reconciliation } from "../diagnosis/handovers.ts";
import { counted } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { changedFields, numberAt, same } from "../rows.ts";
import { increment, maxBy } from "../stats.ts";

const MIN_GAPS = 4;

const FIXES = {
  none: "After taking the server's state, run every input that it has not acknowledged again, in order.",
  some: "Keep every unacknowledged input. The buffer must hold the worst round trip, stalls included.",
  inputs: "Store a copy of each input as it is sent, and replay that. A reused object holds only the latest.",
  extra: "Start the replay at the tick after the acknowledged one: the server's state already includes that input.",
};

type Kind = keyof typeof FIXES;

class ReplayGap implements Detector {
  private readonly seen = new Sightings();
  private readonly kinds = new Map<Kind, number>();
  private readonly examples = new Map<Kind, string>();
  private rewinds = 0;

  constructor(private readonly entity: Entity) {}

  onReconciliation(reconciliation: Reconciliation): void {
    const { ack, result, next, pending, replayed, wrongInputs } = reconciliation;
    if (!this.entity.rewinds || result?.snapped || (!next.replay && !this.dropsProgress(reconciliation))) return;
    this.rewinds++;
    const start = `After rewinding to tick ${ack.tick}, the client replayed`;
    if (replayed < pending) {
      this.note(
        reconciliation,
        replayed === 0 ? "none" : "some",
        `${start} ${replayed} of its ${counted(pending, "unacknowledged input")}`,
      );
    } else if (wrongInputs > 0) {
      this.note(
        reconciliation,
        "inputs",
        `${start} ${counted(wrongInputs, "tick")} with another input than it had sent`,
      );
    } else if (
      next.replay &&
      next.tick <= ack.tick &&
      this.dropsProgress(reconciliation) &&
      this.movesOnFromServer(reconciliation)
    ) {
      this.note(reconciliation, "extra", `${start} tick ${next.tick}, which the server had already applied`);
    }
  }

  explains(experiment: Experiment): boolean {
    return this.seen.count >= MIN_GAPS && this.seen.near(experiment.t, 1000 + experiment.waited);
  }

  finding(): Draft | undefined {
    const [kind] = maxBy(this.kinds, ([, count]) => count) ?? [];
    if (!kind || this.seen.count < MIN_GAPS) return undefined;
    return {
      title: "Pending inputs are not all replayed",
      seen: this.seen,
      evidence: `${this.examples.get(kind)}. The replay was wrong in ${this.seen.count} of ${this.rewinds} rewinds.`,
      fix: FIXES[kind],
    };
  }

  /** Whether the client gave up, for the server's value, a field that its pending inputs had moved on. */
  private dropsProgress({ ack, own, last, next, pending }: Reconciliation): boolean {
    if (!own || pending === 0) return false;
    const { comparer } = this.entity;
    const { before } = next;
    if (before === last.state) return false;
    const progressed = changedFields(own, last.state).filter(
      (field) => comparer.differs(field, last.state, ack.state) && !this.entity.isServerOwned(field),
    );
    if (before)
      return progressed.some(
        (field) => !same(before[field], last.state[field]) && !comparer.differs(field, before, ack.state),
      );
    // Without `before`, a jump back shows as a position that ends nearer the server's than its own last.
    return progressed.some((field) => {
      const [ended, latest] = [numberAt(next.state, field), numberAt(last.state, field)];
      const { source = field, gain = NaN } = this.entity.integrations.of(field) ?? {};
      const stride = gain * Math.max(...[next, last].map(({ state }) => Math.abs(numberAt(state, source))));
      return Math.abs(ended - numberAt(ack.state, field)) <= 1.5 * stride && Math.abs(ended - latest) > 2 * stride;
    });
  }

  private movesOnFromServer({ next, nextEarlier }: Reconciliation): boolean {
    return Boolean(
      next.before &&
      nextEarlier?.before &&
      this.entity.comparer.compare(nextEarlier.before, next.before, 1).wrong.length > 0,
    );
  }

  private note({ ack }: Reconciliation, kind: Kind, example: string): void {
    this.seen.add(ack);
    increment(this.kinds, kind);
    if (!this.examples.has(kind)) this.examples.set(kind, example);
  }
}

export const replayGap: Cause = { id: "replay-gap", severity: "fault", watch: (entity) => new ReplayGap(entity) };
