import { LIMITS } from "../trace/limits.ts";

// A bridge stays far below both, because it waits for the panel's receipts.
const MESSAGES_PER_SECOND = 3000;
const CHARACTERS_PER_SECOND = 48_000_000;

/** Any script in the page can pose as the bridge, so what it may push into the browser's queues is bounded. */
export class Budget {
  private secondBegan = -Infinity;
  private messages = 0;
  private characters = 0;

  allows(length: number, t: number): boolean {
    if (t - this.secondBegan >= 1000) {
      this.secondBegan = t;
      this.messages = this.characters = 0;
    }
    if (length > LIMITS.message) return false;
    this.characters += length;
    return ++this.messages <= MESSAGES_PER_SECOND && this.characters <= CHARACTERS_PER_SECOND;
  }
}
