import { distance, LEVEL, SHIP_RADIUS, SPAWN, type Point } from "../game/level.ts";
import { MAX_ENERGY, type Ship } from "../game/rules.ts";
import { DroneState } from "../game/schema.ts";

const NEST: Point = { x: LEVEL.width / 2, y: 40 };
const SPEED = { hunting: 380, returning: 200 };
const REST_SECONDS = { least: 1.8, spread: 1.6 };
const KNOCK_SPEED = 520;
const HITS_TO_RESPAWN = 3;

/** Hunts one ship. No client can predict it, so its hits are the corrections that a healthy game still has. */
export class Drone {
  readonly state = new DroneState({ ...NEST, hunting: false });
  private restSeconds = REST_SECONDS.least;
  private hits = 0;

  tick(ship: Ship, dt: number): void {
    this.restSeconds -= dt;
    this.state.hunting = this.restSeconds <= 0;
    if (!this.state.hunting) return this.flyTowards(NEST, SPEED.returning * dt);
    if (distance(this.state, ship) < 2 * SHIP_RADIUS) return this.hit(ship);
    this.flyTowards(ship, SPEED.hunting * dt);
  }

  private flyTowards(target: Point, reach: number): void {
    const share = Math.min(1, reach / distance(this.state, target));
    this.state.x += (target.x - this.state.x) * share;
    this.state.y += (target.y - this.state.y) * share;
  }

  private hit(ship: Ship): void {
    this.restSeconds = REST_SECONDS.least + Math.random() * REST_SECONDS.spread;
    if (++this.hits % HITS_TO_RESPAWN === 0) {
      Object.assign(ship, SPAWN, { vx: 0, vy: 0, energy: MAX_ENERGY, cooldown: 0 });
      return;
    }
    const angle = Math.atan2(ship.y - this.state.y, ship.x - this.state.x);
    ship.vx = Math.cos(angle) * KNOCK_SPEED;
    ship.vy = Math.sin(angle) * KNOCK_SPEED;
  }
}
