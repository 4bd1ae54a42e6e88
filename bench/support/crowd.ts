export const CROWD = { entities: 64, fields: 16, depth: 10, ticksAResult: 3 };

/**
 * A page script. `tick()` steps every entity once, and on every third tick rewinds it ten ticks and replays. The server
 * shoves the first entity at every `shoveEvery`th result, and is otherwise in agreement.
 */
export function crowdGame({ entities = CROWD.entities, shoveEvery = 40 } = {}): string {
  return `
  const DEPTH = ${CROWD.depth};
  const fresh = () => ({ ${Array.from({ length: CROWD.fields }, (_, field) => `f${field}: ${field}`).join(", ")} });
  const move = (state, input) => {
    ${Array.from({ length: CROWD.fields / 2 }, (_, pair) => `state.f${2 * pair + 1} = 0.9 * state.f${2 * pair + 1} + input.push; state.f${2 * pair} += state.f${2 * pair + 1} / 60;`).join("\n    ")}
  };
  const inputs = [{ push: 1.37 }, { push: -1.21 }];
  const inputOf = (tick) => inputs[(tick >> 4) & 1];
  const bare = { step: (tick, input, run) => run(), server() {} };
  const crowd = Array.from({ length: ${entities} }, (_, index) => {
    const state = fresh();
    return { state, truth: fresh(), tracked: window.__MISPREDICT__?.track("body" + index, { state: () => state, tickRate: 60 }) ?? bare };
  });
  window.counts = { ticks: 0, frames: 0, results: 0, corrections: 0 };
  window.tick = () => {
    const now = ++counts.ticks;
    const acked = now - DEPTH;
    crowd.forEach(({ state, truth, tracked }, index) => {
      const step = (tick) => tracked.step(tick, inputOf(tick), () => move(state, inputOf(tick)));
      step(now);
      if (acked < 1) return;
      move(truth, inputOf(acked));
      if (acked % ${CROWD.ticksAResult} !== 0) return;
      counts.results++;
      if (index === 0 && acked % ${CROWD.ticksAResult * shoveEvery} === 0) (truth.f0 += 3), counts.corrections++;
      tracked.server(acked, truth);
      Object.assign(state, truth);
      for (let tick = acked + 1; tick <= now; tick++) step(tick);
    });
  };`;
}
