/* global netplayjs, mispredict */
const options = new URLSearchParams(location.search);
const library = window.module?.exports ?? netplayjs;
const WIDTH = 320;

// netplayjs drops the port of its signalling URL. Ignoring the URL also keeps it from ever reaching its public server.
window.WebSocket = class extends WebSocket {
  constructor() {
    super(`ws://${location.host}/`);
  }
};

window.calls = { tick: 0, serialize: 0 };

class Sledges extends library.Game {
  static timestep = 1000 / 30;
  static canvasSize = { width: WIDTH, height: 80 };

  sledges = [
    { x: 100, vx: 0 },
    { x: 200, vx: 0 },
  ];
  wind = 0;

  tick(inputs) {
    window.calls.tick++;
    this.wind = (this.wind + 0.37) % 1;
    this.sledges[1].vx += (options.has("random") ? Math.random() : this.wind) - 0.5;
    for (const [player, input] of inputs) {
      const sledge = this.sledges[player.getID()];
      sledge.vx = 0.9 * sledge.vx + input.arrowKeys().x;
      sledge.x = Math.max(0, Math.min(WIDTH, sledge.x + sledge.vx));
    }
  }

  serialize() {
    window.calls.serialize++;
    return super.serialize();
  }

  draw(canvas) {
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.fillStyle = "white";
    this.sledges.forEach(({ x }, lane) => context.fillRect(x - 5, 20 + 30 * lane, 10, 10));
  }
}

let [held, released] = ["ArrowLeft", "ArrowRight"];
setInterval(() => {
  [held, released] = [released, held];
  document.body.dispatchEvent(new KeyboardEvent("keyup", { key: released }));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: held }));
}, 400);

window.wrapper = new library.RollbackWrapper(Sledges);
window.pings = [];
const { pingMeasure } = window.wrapper;
const update = pingMeasure.update.bind(pingMeasure);
pingMeasure.update = (ms) => {
  window.pings.push(ms);
  update(ms);
};

// A bundled guest is left for a test to attach later.
if (window.module && !location.hash.includes("room=")) mispredict.attach(window.wrapper, { name: "sledges" });
window.wrapper.start();
