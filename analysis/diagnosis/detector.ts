import type { CallSite, Severity } from "../../trace/events.ts";
import type { Entity, EntityObserver } from "../entity.ts";
import type { Finding, Unchecked } from "../views.ts";
import type { Experiment } from "./experiment.ts";
import type { Reconciliation, Write } from "./handovers.ts";
import type { Lab } from "./lab.ts";
import type { Rerun } from "./reruns.ts";
import type { Sightings } from "./sightings.ts";

export interface Draft {
  title: string;
  evidence: string;
  fix: string;
  /** Where the trouble begins. The fields of the corrections that it accounts for follow. */
  fields?: readonly number[];
  /** What to count and date. The corrections that it accounts for, unless set. */
  seen?: Sightings;
  /** Its cause's, unless set. */
  severity?: Severity;
  site?: CallSite;
  rivals?: Finding["rivals"];
}

/** Looks for one cause in one entity. Every hook is optional. */
export interface Detector extends EntityObserver {
  onReconciliation?(reconciliation: Reconciliation): void;
  onWrite?(write: Write): void;
  onRerun?(rerun: Rerun): void;
  /** Every result, right or wrong, before any cause is asked to explain it. */
  onExperiment?(experiment: Experiment): void;
  /** Weighs the corrections that no earlier cause explains. True if they bear this cause out. */
  review?(lab: Lab): boolean;
  /** While it has signs of its cause but no proof yet, says what would settle it. Reviews wait, lest they misname it. */
  doubt?(t: number): string | undefined;
  /** Forget the last verdict: an earlier cause has taken most of its corrections. */
  retract?(): void;
  /** True to account for the whole correction, or the fields that it accounts for. */
  explains?(experiment: Experiment): boolean | readonly number[];
  /** `claimed` is the corrections that it accounts for; `earlier` is the faults found by the causes before it. */
  finding(claimed: Sightings, earlier: readonly string[]): Draft | undefined;
  unchecked?(): Omit<Unchecked, "entity"> | undefined;
}

export interface Cause {
  id: string;
  severity: Severity;
  /** It is read from the corrections alone, so a bug in the rewind can imitate it. */
  inferred?: boolean;
  watch(entity: Entity): Detector;
}
