import type { Step } from "../history.ts";
import { numberAt } from "../rows.ts";
import { countWhere, median } from "../stats.ts";

/** A field whose change in one step is `gain` times `source`, by component or as part of a vector's length. */
export interface Integration {
  source: number;
  gain: number;
  /** The other component, where it is the two together that follow the source. */
  partner?: number;
}

const SAMPLE = 96;
/** The search compares every pair of fields, so it looks only at this many neighbours on each side. */
const REACH = 24;
const MIN_MOVING_STEPS = 6;

/** Learns from the client's own steps which field integrates which: position from velocity, by whatever names. */
export class Integrations {
  private readonly sample: { before: Step["state"]; state: Step["state"]; dt: number }[] = [];
  private seen = 0;
  private readonly known = new Map<number, { found: Integration | undefined; failures: number; retryAt: number }>();

  observe(step: Step, previous: Step | undefined): void {
    const before = step.before ?? (previous && previous.tick === step.tick - 1 ? previous.state : undefined);
    // Early steps are all kept. Later ones are thinned, so that the sample spans more than one manoeuvre.
    if (!before || (++this.seen > SAMPLE && this.seen % 5 !== 0)) return;
    this.sample[(this.seen - 1) % SAMPLE] = { before, state: step.state, dt: step.dt ?? 1 };
  }

  of(field: number): Integration | undefined {
    const known = this.known.get(field);
    if (known && (known.found || this.seen < known.retryAt)) return known.found;
    const moving = countWhere(this.sample, ({ before, state }) => before[field] !== state[field]) >= MIN_MOVING_STEPS;
    const found = moving ? this.search(field) : undefined;
    // Searching is costly, so it grows rarer each time that it finds nothing.
    const failures = (known?.failures ?? 0) + Number(moving);
    this.known.set(field, { found, failures, retryAt: this.seen + 4 * 2 ** Math.min(10, failures) });
    return found;
  }

  /** Whether `field` is computed from `source`, directly or through others. */
  flowsFrom(field: number, source: number): boolean {
    for (let at = this.of(field), hops = 0; at && hops < 3; at = this.of(at.source), hops++) {
      if (at.source === source) return true;
    }
    return false;
  }

  private search(field: number): Integration | undefined {
    const change = (of: number): number[] =>
      this.sample.map(({ before, state }) => numberAt(state, of) - numberAt(before, of));
    const own = change(field);
    const width = this.sample[0]?.state.length ?? 0;
    const others: number[] = [];
    for (let other = Math.max(0, field - REACH); other < Math.min(width, field + REACH); other++) {
      if (other !== field && change(other).some(Boolean)) others.push(other);
    }
    for (const source of others) {
      const gain = this.gainOf(own, source, (value) => value);
      if (gain) return { source, gain };
    }
    for (const partner of others.filter((other) => Math.abs(other - field) <= 2)) {
      const lengths = change(partner).map((part, index) => Math.hypot(part, own[index] as number));
      for (const source of others) {
        const gain = source !== partner && this.gainOf(lengths, source, Math.abs);
        if (gain) return { source, gain, partner };
      }
    }
    return undefined;
  }

  /** Games integrate the new velocity, the old one, or their mean. */
  private gainOf(changes: number[], source: number, fold: (value: number) => number): number | undefined {
    for (const weight of [1, 0, 0.5]) {
      const ratios: number[] = [];
      const drivers = new Set<number>();
      this.sample.forEach(({ before, state, dt }, index) => {
        if (!changes[index]) return;
        const driver = fold(weight * numberAt(state, source) + (1 - weight) * numberAt(before, source));
        ratios.push((changes[index] as number) / dt / driver);
        drivers.add(driver);
      });
      const typical = median(ratios);
      const agreeing = countWhere(ratios, (ratio) => Math.abs(ratio / typical - 1) < 0.01);
      const varied = drivers.size - Number(drivers.has(0)) >= 2;
      if (varied && agreeing >= 0.7 * ratios.length) return Math.abs(typical) * median(this.sample.map(({ dt }) => dt));
    }
    return undefined;
  }
}
