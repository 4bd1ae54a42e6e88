import { seededRandom } from "../game/random.ts";
import { LAVA, type Ball, type Input } from "./rules.ts";

const CORNERS = [
  { x: 600, y: 90 },
  { x: 600, y: 450 },
  { x: 120, y: 450 },
  { x: 120, y: 90 },
];
const NEAR_ENOUGH = 20;

/** Laps the field, weaving as it goes and resting at each corner. It keeps clear of the lava unless told otherwise. */
export function createBot(seed: number): (ball: Ball, throughLava: boolean) => Input {
  const random = seededRandom(seed);
  let leg = 0;
  let restTicks = 0;
  let tick = 0;
  let weave = 0;

  return (ball, throughLava) => {
    if (restTicks-- > 0) return { moveX: 0, moveY: 0 };
    if (tick++ % 8 === 0) weave = (random() - 0.5) * 110;
    const route = throughLava ? CORNERS.flatMap((corner) => [LAVA, corner]) : CORNERS;
    const target = route[leg % route.length] ?? LAVA;
    if (Math.hypot(target.x - ball.x, target.y - ball.y) < 2 * NEAR_ENOUGH) {
      leg++;
      restTicks = 6 + Math.floor(random() * 14);
    }
    const along = (gap: number): number => (Math.abs(gap + weave) > NEAR_ENOUGH ? Math.sign(gap + weave) : 0);
    return { moveX: along(target.x - ball.x), moveY: along(target.y - ball.y) };
  };
}
