import type { Entity } from "../entity.ts";
import { correlation, median } from "../stats.ts";
import type { Lab } from "./lab.ts";

const MAX_FIELDS = 64;

/** Whether a field behaves like a place, and not like a speed or a store of energy. Its name plays no part. */
export function isPosition({ integrations, table }: Entity, field: number, { all }: Lab): boolean {
  const fields = table.names.slice(0, MAX_FIELDS).map((_name, other) => other);
  if (fields.some((other) => integrations.of(other)?.source === field)) return false;
  if (integrations.of(field)) return true;
  const spans = all.filter((each) => each.clientMoves(field) || each.predicted(field)).slice(-200);
  const values = spans.map((each) => each.predicted(field));
  const drivesAnother = fields.some((other) => {
    if (other === field) return false;
    const changes = spans.map((each) => each.stepChange(each.steps.length - 1, other) || 0);
    return correlation(values, changes) > 0.7;
  });
  if (drivesAnother) return false;
  // With no velocity in the state, a place is what moves as fast one way as the other.
  const changes = spans.flatMap((each) => each.steps.map((_step, index) => each.stepChange(index, field)));
  const [up, down] = [1, -1].map((way) =>
    median(changes.map((change) => change * way).filter((change) => change > 0)),
  ) as [number, number];
  return Math.max(up / down, down / up) < 1.9;
}
