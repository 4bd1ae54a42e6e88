import type { CallSite } from "../../trace/events.ts";
import type { Cause, Detector, Draft } from "../diagnosis/detector.ts";
import { counted, listed } from "../diagnosis/phrases.ts";
import { Sightings } from "../diagnosis/sightings.ts";
import type { Entity } from "../entity.ts";
import type { Step } from "../history.ts";

const MAX_NAMES = 8;

/** An effect that first comes up in a replay is one that the live step missed, and is right to fire. */
class ReplayEffect implements Detector {
  private readonly seen = new Sightings();
  private readonly names = new Set<string>();
  private site: CallSite | undefined;
  private live = 0;

  constructor(private readonly entity: Entity) {}

  onStep(step: Step, _previous: Step | undefined, earlier: Step | undefined): void {
    if (!step.effects) return;
    if (!step.replay) return void this.live++;
    const first = this.entity.history.get(step.tick)?.first;
    const again = step.effects.filter(
      (name) => earlier?.effects?.includes(name) || (first !== step && first?.effects?.includes(name)),
    );
    if (again.length > 0) this.seen.add(step);
    for (const name of again) {
      if (this.names.size < MAX_NAMES) this.names.add(name);
      if (step.sites && Object.hasOwn(step.sites, name)) this.site ??= step.sites[name];
    }
  }

  finding(): Draft {
    return {
      title: "An effect fires again in replays",
      seen: this.seen,
      site: this.site,
      evidence: `Replays set off ${listed([...this.names])} again ${counted(this.seen.count, "time")}, on top of ${counted(this.live, "time")} in live steps.`,
      fix: "Skip sounds, messages and spawns while replaying (ctx.isReplay in Colyseus), or remember by tick which have fired.",
    };
  }
}

export const replayEffect: Cause = {
  id: "replay-effect",
  severity: "fault",
  watch: (entity) => new ReplayEffect(entity),
};
