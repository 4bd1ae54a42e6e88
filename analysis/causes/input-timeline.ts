import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import { type Experiment, neighbourOf, REACH } from "../diagnosis/experiment.ts";
import { episodesOf, type Lab } from "../diagnosis/lab.ts";
import { counted } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Ack, Result } from "../history.ts";
import { sameInput } from "../rows.ts";
import { countWhere } from "../stats.ts";

const MIN_EPISODES = 4;
/** A server that has heard nothing for longer is in a lag spike, and has to guess. */
const STARVED_MS = 200;

/** A server that holds the player still, as in a stun, matches an earlier tick in span after span. */
function isFrozen(experiment: Experiment | undefined): boolean {
  return experiment?.neighbour !== undefined && experiment.neighbour <= -experiment.steps.length;
}

function keepsItsSign(experiment: Experiment): boolean {
  const [field = 0] = experiment.open;
  return (
    Boolean(experiment.before?.blamed.includes(field)) &&
    experiment.error(field) * (experiment.before?.error(field) ?? 0) > 0
  );
}

function onlyAtInputChanges(shifted: readonly Experiment[], trials: readonly Experiment[]): boolean {
  const nearChange = (each: Experiment): boolean => {
    for (let index = -REACH; index < each.steps.length + REACH - 1; index++)
      if (!sameInput(each.input(index), each.input(index + 1))) return true;
    return false;
  };
  if (!shifted.every(nearChange)) return false;
  const byChance = (countWhere(trials, nearChange) / trials.length) ** episodesOf(shifted);
  return byChance < 0.1;
}

class InputTimeline implements Detector {
  private evidence: string | undefined;
  private readonly matches = new Sightings();
  /** States that moved on by whole ticks while the ack stood still. */
  private readonly repeats = new Sightings();
  private candidates: Ack[] = [];
  private resultAt = -Infinity;

  constructor(private readonly entity: Entity) {}

  onAck(ack: Ack, previous: Ack | undefined, result: Result | undefined): void {
    if (result) {
      if (ack.t - this.resultAt < STARVED_MS + 1000 / (this.entity.options.tickRate ?? 30))
        for (const repeat of this.candidates) this.repeats.add(repeat);
      if (this.candidates.length > 0) this.candidates = [];
      this.resultAt = ack.t;
    } else if (previous?.tick === ack.tick && this.entity.rewinds && this.candidates.length < 8) {
      const moved = this.entity.comparer.compare(previous.state, ack.state, 1).wrong.length > 0;
      if (moved && (neighbourOf(this.entity, ack, 1) ?? 0) > 0) this.candidates.push(ack);
    }
  }

  onExperiment(experiment: Experiment): void {
    if (experiment.neighbour !== undefined) this.matches.add(experiment);
  }

  review({ wrong, trials }: Lab): boolean {
    const shifted = wrong.filter((each) => each.neighbour !== undefined && !(isFrozen(each) && isFrozen(each.before)));
    const stuns = countWhere(wrong, (each) => isFrozen(each) && isFrozen(each.before));
    if (episodesOf(shifted) < MIN_EPISODES || shifted.length < Math.max(5, 0.25 * wrong.length, stuns)) return false;
    // A wrong ack looks like this too, but only where the input changes, and takes more changes to prove.
    if (episodesOf(shifted) < 4 * MIN_EPISODES && onlyAtInputChanges(shifted, trials)) return false;
    const behind = countWhere(shifted, ({ neighbour = 0 }) => neighbour < 0);
    // A speed that is wrong by just the right ratio also lands on another tick's place, but in every span and in one field.
    const steady = countWhere(shifted, keepsItsSign) >= 0.6 * shifted.length;
    // So does a shove of just the right size, but it pushes one way whichever way the player is going.
    const pushes = countWhere(shifted, (each) => each.error(each.open[0] ?? 0) > 0);
    const oneWay = Math.min(pushes, shifted.length - pushes) < 0.1 * shifted.length;
    if ((steady || oneWay) && countWhere(shifted, ({ open }) => open.length > 1) < 0.7 * shifted.length) return false;
    const ways = [
      behind > 0 && `an earlier tick in ${behind} (an input was dropped or held)`,
      behind < shifted.length && `a later tick in ${shifted.length - behind} (an input was repeated)`,
    ];
    this.evidence = `In ${shifted.length} of ${wrong.length} corrections the server's whole state is what the client predicted for a neighbouring tick: ${ways.filter(Boolean).join(", ")}.`;
    return true;
  }

  /** Where the input changed within the span, losing one leads to a state that no tick predicted. */
  explains({ t, neighbour }: Experiment): boolean {
    if (this.evidence === undefined) return this.repeats.episodes >= 2 * MIN_EPISODES && this.repeats.near(t, 1000);
    return neighbour !== undefined || this.matches.near(t, 2000);
  }

  retract(): void {
    this.evidence = undefined;
  }

  finding(): Draft | undefined {
    const common = {
      title: "The server drops, repeats or holds inputs",
      fix: "Queue inputs on the server and apply each exactly once, in order. Do not step a player whose input has not come, and acknowledge only what was applied. Uplink jitter makes this worse, so test with it.",
    };
    if (this.evidence !== undefined) return { ...common, evidence: this.evidence };
    if (this.repeats.episodes < 2 * MIN_EPISODES) return undefined;
    const evidence = `${counted(this.repeats.count, "time")}, the server's state moved on by whole ticks while its ack stood still: it steps without a new input.`;
    return { ...common, seen: this.repeats, evidence };
  }
}

export const inputTimeline: Cause = {
  id: "input-timeline",
  severity: "fault",
  inferred: true,
  watch: (entity) => new InputTimeline(entity),
};
