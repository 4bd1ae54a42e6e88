export interface Point {
  x: number;
  y: number;
}

export interface Block extends Point {
  width: number;
  height: number;
}

export interface Level {
  width: number;
  height: number;
  blocks: readonly Block[];
}

export const SHIP_RADIUS = 14;
export const ORB_RADIUS = 9;
export const SPAWN: Point = { x: 360, y: 270 };

/** Whole numbers only: they cross the wire exactly, so a ship resting on a wall rests there at both ends. */
export const LEVEL: Level = {
  width: 720,
  height: 540,
  blocks: [
    { x: 150, y: 120, width: 90, height: 30 },
    { x: 480, y: 90, width: 30, height: 90 },
    { x: 180, y: 360, width: 30, height: 90 },
    { x: 420, y: 390, width: 90, height: 30 },
  ],
};

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function overlaps({ x, y }: Point, block: Block, margin: number): boolean {
  return (
    x > block.x - margin &&
    x < block.x + block.width + margin &&
    y > block.y - margin &&
    y < block.y + block.height + margin
  );
}

export function touchesOrb(ship: Point, orb: Point): boolean {
  return distance(ship, orb) < SHIP_RADIUS + ORB_RADIUS + 4;
}
