import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import type { Experiment } from "../diagnosis/experiment.ts";
import type { Reconciliation } from "../diagnosis/handovers.ts";
import { showBoth } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import { changedFields, same } from "../rows.ts";

interface FieldRecord {
  kept: Sightings;
  /** Rewinds that had to change the field, since the first that did not. */
  chances: number;
  /** Rewinds in which keeping it changed the replay. A field that each step sets afresh does no harm. */
  harmful: number;
  example: string;
  proven: boolean;
}

const MIN_HARMFUL = 4;

class NotRewound implements Detector {
  private readonly records = new Map<number, FieldRecord>();
  private proven: number[] = [];

  constructor(private readonly entity: Entity) {}

  onReconciliation(reconciliation: Reconciliation): void {
    const { ack, own, last, next, pending } = reconciliation;
    const { before } = next;
    const { comparer, table } = this.entity;
    if (!before || !own || !this.entity.rewinds || (next.replay ? next.tick <= ack.tick : pending > 0)) return;
    // With nothing to replay, only the fields that did change show that a rewind took place.
    if (!next.replay && changedFields(before, last.state).length === 0) return;
    for (let field = 0; field < before.length; field++) {
      const value = before[field];
      const sent = ack.state[field] !== undefined;
      const wanted = sent ? ack.state[field] : own[field];
      if (
        wanted === last.state[field] ||
        wanted === undefined ||
        value === undefined ||
        same(wanted, last.state[field])
      )
        continue;
      // After a correction, the client's own past is no guide to what the field should be.
      if (!sent && reconciliation.result?.wrong.length !== 0) continue;
      const known = this.records.get(field);
      if (!same(value, last.state[field])) {
        if (known) this.restored(field, known);
        continue;
      }
      if (
        sent
          ? !comparer.differs(field, before, ack.state)
          : this.entity.served[field] !== undefined && !comparer.differs(field, before, this.entity.served)
      )
        continue;
      const [found, due] = showBoth(value, wanted);
      const whose = sent ? "the server's was" : "which the server never sends, the client's own had been";
      const record = known ?? {
        kept: new Sightings(),
        chances: 0,
        harmful: 0,
        proven: false,
        example: `After the rewind to tick ${ack.tick}, ${table.nameOf(field)} still held its latest value, ${found}; at that tick, ${whose} ${due}.`,
      };
      this.records.set(field, record);
      record.chances++;
      record.kept.add(ack);
      if (this.didHarm(field, reconciliation)) record.harmful++;
      if (
        !record.proven &&
        record.harmful >= Math.max(MIN_HARMFUL, record.kept.count / 10) &&
        record.kept.count >= 0.8 * record.chances
      ) {
        record.proven = true;
        this.proven = [...this.proven, field];
      }
    }
  }

  explains(experiment: Experiment): boolean {
    const { t, unsettled, waited, start, result } = experiment;
    return this.proven.some((field) => {
      if (!this.records.get(field)?.kept.near(t, 1000 + waited)) return false;
      return this.entity.served[field] === undefined
        ? start?.[field] !== undefined
        : (unsettled ?? result.wrong).includes(field);
    });
  }

  finding(): Draft | undefined {
    const fields = this.proven.toSorted(
      (a, b) => (this.records.get(b)?.harmful ?? 0) - (this.records.get(a)?.harmful ?? 0),
    );
    const [field] = fields;
    const record = field === undefined ? undefined : this.records.get(field);
    if (field === undefined || !record) return undefined;
    const name = this.entity.table.nameOf(field);
    return {
      title: "A field is not restored before the replay",
      seen: record.kept,
      fields,
      evidence: `${record.example} It was left so in ${record.kept.count} of ${record.chances} rewinds, and each replay counts its change again.`,
      fix:
        this.entity.served[field] === undefined
          ? `Send ${name} with the server's state, or keep its value for each tick, and restore it with the rest. If it is only drawn, update it outside the step.`
          : `Restore ${name} from the server's state with the other fields, before replaying.`,
    };
  }

  /** A field that is mostly restored was kept by coincidence, so its count starts again. */
  private restored(field: number, record: FieldRecord): void {
    if (record.proven) return;
    if (++record.chances > 1.5 * record.kept.count + 2) this.records.delete(field);
  }

  private didHarm(field: number, { result, next, nextEarlier }: Reconciliation): boolean {
    if (!nextEarlier) return Boolean(result?.wrong.includes(field)) && !this.entity.isServerOwned(field);
    const changed = changedFields(next.state, nextEarlier.state);
    if (changed.includes(field) && (this.entity.served[field] !== undefined || !next.reads)) return true;
    const leaked = changed.some(
      (other) =>
        this.entity.served[other] !== undefined &&
        this.entity.comparer.differs(other, next.state, nextEarlier.state, 4),
    );
    return leaked && result?.wrong.length === 0 && !next.reads;
  }
}

export const notRewound: Cause = { id: "not-rewound", severity: "fault", watch: (entity) => new NotRewound(entity) };
