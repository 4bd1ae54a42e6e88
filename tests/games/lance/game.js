/** The rules, for either of Lance's two builds. `dice` is "cosmetic", "planted" or nothing. */
export function defineGame({ DynamicObject, GameEngine, SimplePhysicsEngine, TwoVector }, dice) {
  class Ship extends DynamicObject {
    constructor(...args) {
      super(...args);
      this.friction = new TwoVector(0.9, 0.9);
    }

    // Lance refuses a class that only inherits this.
    syncTo(other) {
      super.syncTo(other);
    }
  }

  class Game extends GameEngine {
    constructor() {
      super({});
      this.physicsEngine = new SimplePhysicsEngine({ gameEngine: this, collisions: { autoResolve: false } });
      this.on("preStep", () => this.world.forEachObject((_id, ship) => this.blow(ship)));
    }

    registerClasses(serializer) {
      serializer.registerClass(Ship);
    }

    processInput({ input }, playerId) {
      const ship = Object.values(this.world.objects).find((object) => object.playerId === playerId);
      if (!ship) return;
      ship.velocity.x += input === "right" ? 0.3 : -0.3;
      ship.velocity.y += input === "right" ? 0.1 : -0.1;
    }

    blow(ship) {
      if (dice === "cosmetic") ship.flame = Math.random();
      if (dice === "planted") ship.velocity.y += 0.2 * (Math.random() - 0.5);
    }
  }

  return { Game, Ship };
}
