import { COUNTING_GAME, countingGame } from "./panel.ts";

/** The counting game with a declared tolerance, so that its results are judged at once and not after a silence. */
export function promptGame() {
  return { ...countingGame(), "/game.js": `${COUNTING_GAME} player.configure({ tolerance: 0.5 });` };
}
