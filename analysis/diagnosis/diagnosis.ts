import type { ExpectEvent } from "../../trace/events.ts";
import { CAUSES } from "../causes/index.ts";
import type { Entity, EntityObserver } from "../entity.ts";
import type { Ack, Result, Step } from "../history.ts";
import type { Pose } from "../pose.ts";
import type { Finding, Unchecked } from "../views.ts";
import { Casebook, type Investigator } from "./casebook.ts";
import type { Detector } from "./detector.ts";
import { Expectations } from "./expectations.ts";
import { Experiment } from "./experiment.ts";
import { Handovers } from "./handovers.ts";
import { rerunOf } from "./reruns.ts";
import { Sightings } from "./sightings.ts";

const MAX_FIELDS = 12;
const NEED_BEFORE = ["not-rewound", "outside-write", "hidden-state"];
const SUPPLY_BEFORE = 'Record "before" with each step, and this check runs.';

const SUPPLY_INPUT = "Record each step's input, and this check runs.";

type Hook = Exclude<keyof Detector, "finding">;

/** Runs every cause's detector on one entity, and turns what they say into findings. */
export class Diagnosis implements EntityObserver {
  private readonly investigators: Investigator[];
  private readonly casebook: Casebook;
  private readonly handovers: Handovers;
  private readonly expectations: Expectations;
  private readonly hooks = new Map<Hook, Detector[]>();
  private readonly stepWatchers: Detector[];
  private readonly rerunWatchers: Detector[];
  private lastResult: Result | undefined;
  private readonly steps = { all: 0, withBefore: 0, withInput: 0 };

  constructor(private readonly entity: Entity) {
    this.investigators = CAUSES.map((cause) => ({ cause, detector: cause.watch(entity), retired: new Sightings() }));
    this.casebook = new Casebook(entity, this.investigators);
    this.expectations = new Expectations(entity);
    this.stepWatchers = this.having("onStep");
    this.rerunWatchers = this.having("onRerun");
    this.handovers = new Handovers(entity, {
      onReconciliation: (reconciliation) => {
        const { ack, result } = reconciliation;
        if (result?.expected !== undefined || this.expectations.isOpen(ack.t)) return;
        for (const detector of this.having("onReconciliation")) detector.onReconciliation?.(reconciliation);
      },
      onWrite: (write) => {
        if (!this.expectations.isOpen(write.step.t))
          for (const detector of this.having("onWrite")) detector.onWrite?.(write);
      },
    });
  }

  onStep(step: Step, previous: Step | undefined, earlier: Step | undefined): void {
    this.steps.all++;
    if (step.before) this.steps.withBefore++;
    if (step.input) this.steps.withInput++;
    this.handovers.onStep(step, previous, earlier);
    for (const detector of this.stepWatchers) detector.onStep?.(step, previous, earlier);
    const rerun = earlier && rerunOf(this.entity, step, earlier);
    if (rerun) for (const detector of this.rerunWatchers) detector.onRerun?.(rerun);
  }

  onServer(ack: Ack): void {
    this.handovers.onServer();
    for (const detector of this.having("onServer")) detector.onServer?.(ack);
  }

  onResult(result: Result): void {
    const experiment = new Experiment(this.entity, result, this.lastResult);
    this.lastResult = result;
    this.expectations.apply(experiment);
    for (const detector of this.having("onExperiment")) detector.onExperiment?.(experiment);
    this.casebook.add(experiment);
  }

  onAck(ack: Ack, previous: Ack | undefined, result: Result | undefined): void {
    this.handovers.onAck(ack, result);
    for (const detector of this.having("onAck")) detector.onAck?.(ack, previous, result);
  }

  onStrayAck(ack: Ack, highestSent: number): void {
    for (const detector of this.having("onStrayAck")) detector.onStrayAck?.(ack, highestSent);
  }

  onDrawn(pose: Pose): void {
    for (const detector of this.having("onDrawn")) detector.onDrawn?.(pose);
  }

  onSnap(result: Result): void {
    for (const detector of this.having("onSnap")) detector.onSnap?.(result);
  }

  onExpect(event: ExpectEvent): void {
    if (this.expectations.add(event)) this.casebook.reconsider();
  }

  onBreak(t: number): void {
    this.lastResult = undefined;
    this.handovers.onBreak();
    for (const detector of this.having("onBreak")) detector.onBreak?.(t);
  }

  settle(): void {
    this.casebook.settle();
  }

  findings(): Finding[] {
    const findings: Finding[] = [];
    for (const investigator of this.investigators) {
      const faults = findings.filter(({ severity }) => severity === "fault").map(({ cause }) => cause);
      const finding = this.findingOf(investigator, faults);
      if (finding) findings.push(finding);
    }
    const culprit = findings.find(({ severity, corrections }) => severity === "fault" && corrections > 0);
    const storm = findings.find(({ cause }) => cause === "correction-storm");
    if (storm && culprit) storm.symptomOf = culprit.cause;
    return findings;
  }

  unchecked(): Unchecked[] {
    const { all, withBefore, withInput } = this.steps;
    if (all === 0) return [];
    const gaps = this.investigators.flatMap(({ detector }) => detector.unchecked?.() ?? []);
    if (withBefore === 0) {
      const reason =
        'The steps do not say what they started from, so these bugs would pass for others. Record "before" with each step.';
      gaps.unshift({ causes: NEED_BEFORE, reason });
    }
    if (withInput === 0) gaps.push({ causes: ["ack-offset"], reason: `No inputs were recorded. ${SUPPLY_INPUT}` });
    return gaps.map((gap) => ({ entity: this.entity.id, ...gap }));
  }

  private findingOf(investigator: Investigator, faults: string[]): Finding | undefined {
    const { cause, detector } = investigator;
    const claimed = this.casebook.claimedBy(investigator);
    const draft = detector.finding(claimed, faults);
    const seen = draft?.seen ?? claimed;
    if (!draft || seen.count === 0) return undefined;
    const blind = cause.inferred && this.steps.withBefore === 0;
    const fields = this.upstreamFirst(
      [...new Set([...(draft.fields ?? []), ...claimed.usualFields()])],
      draft.fields?.length ?? 0,
    );
    return {
      cause: cause.id,
      severity: draft.severity ?? cause.severity,
      entity: this.entity.id,
      fields: fields.slice(0, MAX_FIELDS).map((field) => this.entity.table.nameOf(field)),
      firstTick: seen.firstTick,
      count: seen.count,
      title: draft.title,
      evidence:
        draft.evidence + (blind ? ` The steps have no "before", so ${NEED_BEFORE.join(", ")} are not ruled out.` : ""),
      fix: draft.fix,
      span: { from: seen.from, to: seen.to },
      corrections: claimed.count,
      rivals: [
        ...(cause.inferred ? this.casebook.doubts() : []),
        ...(draft.rivals ?? []),
        ...(cause.inferred && this.steps.withInput === 0 ? [{ cause: "ack-offset", test: SUPPLY_INPUT }] : []),
        ...(blind ? NEED_BEFORE.map((rival) => ({ cause: rival, test: SUPPLY_BEFORE })) : []),
      ],
      site: draft.site,
    };
  }

  /** Moves each field behind those it is computed from. The first `named` stay ahead of the rest. */
  private upstreamFirst(fields: number[], named: number): number[] {
    const order = (group: number[]): number[] => {
      const depth = (field: number): number =>
        group.filter((other) => this.entity.integrations.flowsFrom(field, other)).length;
      return group.toSorted((a, b) => depth(a) - depth(b));
    };
    return [
      ...order(fields.slice(0, Math.min(named, 2 * MAX_FIELDS))),
      ...order(fields.slice(named, named + 2 * MAX_FIELDS)),
    ];
  }

  private having(hook: Hook): Detector[] {
    let detectors = this.hooks.get(hook);
    if (!detectors)
      this.hooks.set(
        hook,
        (detectors = this.investigators.map(({ detector }) => detector).filter((each) => each[hook])),
      );
    return detectors;
  }
}
