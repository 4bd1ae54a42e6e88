import { LEVEL, overlaps, SHIP_RADIUS, type Level } from "./level.ts";

export interface Ship {
  x: number;
  y: number;
  /** Pixels a second. */
  vx: number;
  vy: number;
  /** Energy and cooldown are whole numbers, so the wire's float32 rounding cannot tip a decision to dash. */
  energy: number;
  /** Ticks until the next dash. */
  cooldown: number;
}

export interface Command {
  /** -1, 0 or 1. */
  moveX: number;
  moveY: number;
  dash: boolean;
}

export interface Rules {
  acceleration: number;
  level: Level;
}

export const SHIP_FIELDS = ["x", "y", "vx", "vy", "energy", "cooldown"] as const;
export const TICK_RATE = 30;
export const RULES: Rules = { acceleration: 1700, level: LEVEL };
export const MAX_ENERGY = 100;
export const DASH = { speed: 760, cost: 44, cooldown: 14 };

const ENERGY_PER_TICK = 2;
const DRAG = 5.5;
const FRICTION = 150;

export function canDash(ship: Ship): boolean {
  return ship.cooldown === 0 && ship.energy >= DASH.cost;
}

function slowDown(ship: Ship, dt: number): void {
  const speed = Math.hypot(ship.vx, ship.vy);
  if (speed === 0) return;
  const kept = Math.max(0, speed * (1 - DRAG * dt) - FRICTION * dt) / speed;
  // Adding zero turns -0 into 0, which is what the wire would deliver.
  ship.vx = ship.vx * kept + 0;
  ship.vy = ship.vy * kept + 0;
}

function slide(ship: Ship, axis: "x" | "y", dt: number, level: Level): void {
  const [velocity, extent] = axis === "x" ? (["vx", "width"] as const) : (["vy", "height"] as const);
  const wanted = ship[axis] + ship[velocity] * dt;
  ship[axis] = Math.min(Math.max(wanted, SHIP_RADIUS), level[extent] - SHIP_RADIUS);
  for (const block of level.blocks) {
    if (!overlaps(ship, block, SHIP_RADIUS)) continue;
    const nearSide = ship[axis] < block[axis] + block[extent] / 2;
    ship[axis] = nearSide ? block[axis] - SHIP_RADIUS : block[axis] + block[extent] + SHIP_RADIUS;
  }
  if (Math.abs(ship[axis] - wanted) > 0) ship[velocity] = 0;
}

/** One tick of one ship, run by client and server alike. Returns whether it dashed. */
export function stepShip(ship: Ship, command: Command, dt: number, rules: Rules = RULES): boolean {
  const steering = Math.hypot(command.moveX, command.moveY);
  const dashed = command.dash && steering > 0 && canDash(ship);
  if (dashed) {
    ship.vx = (command.moveX / steering) * DASH.speed;
    ship.vy = (command.moveY / steering) * DASH.speed;
    ship.energy -= DASH.cost;
    ship.cooldown = DASH.cooldown;
  } else {
    if (steering > 0) {
      ship.vx += (command.moveX / steering) * rules.acceleration * dt;
      ship.vy += (command.moveY / steering) * rules.acceleration * dt;
    }
    ship.energy = Math.min(MAX_ENERGY, ship.energy + ENERGY_PER_TICK);
    ship.cooldown = Math.max(0, ship.cooldown - 1);
  }
  slowDown(ship, dt);
  slide(ship, "x", dt, rules.level);
  slide(ship, "y", dt, rules.level);
  return dashed;
}
