import type { History, TickRecord } from "./history.ts";
import { numberAt, type Row } from "./rows.ts";

/** One drawn frame, beside the newest prediction. */
export interface Pose {
  t: number;
  drawn: Row;
  predicted: Row;
  record: TickRecord;
  /** How far a field is drawn from where the prediction allows; 0 within that, and NaN for a field that is not drawn. */
  offset(field: number): number;
}

/** Games draw between their last two ticks, or a tick ahead, so anywhere in that range is right. */
export function poseOf(t: number, drawn: Row, { records }: History): Pose | undefined {
  const at = records.findLastIndex(({ latest }) => latest);
  const record = records[at];
  if (!record?.latest) return undefined;
  const predicted = record.latest.state;
  const before = record.latest.before ?? records[at - 1]?.latest?.state ?? predicted;
  function offset(field: number): number {
    const now = numberAt(predicted, field);
    const apart = numberAt(drawn, field) - now;
    return Math.sign(apart) * Math.max(0, Math.abs(apart) - Math.abs(now - numberAt(before, field)));
  }
  return { t, drawn, predicted, record, offset };
}
