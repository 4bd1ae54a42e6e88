const COMPACT_AFTER = 1024;

/** First in, first out, in constant time at the head: `Array.shift` moves every item of a long array. */
export class Queue<Item> {
  private items: (Item | undefined)[] = [];
  private head = 0;

  get length(): number {
    return this.items.length - this.head;
  }

  get first(): Item | undefined {
    return this.items[this.head];
  }

  at(index: number): Item | undefined {
    return this.items[this.head + index];
  }

  push(item: Item): void {
    this.items.push(item);
  }

  /** Keeps a sorted queue sorted. It searches from the back, where a new item nearly always belongs. */
  insert(item: Item, rank: (item: Item) => number): void {
    const own = rank(item);
    let index = this.items.length;
    while (index > this.head && rank(this.items[index - 1] as Item) > own) index--;
    this.items.splice(index, 0, item);
  }

  shift(): Item | undefined {
    const item = this.first;
    if (item === undefined) return undefined;
    this.items[this.head++] = undefined;
    if (this.head >= COMPACT_AFTER && this.head >= this.length) {
      this.items = this.items.slice(this.head);
      this.head = 0;
    }
    return item;
  }

  takeAll(): Item[] {
    const all = this.items.slice(this.head) as Item[];
    this.items = [];
    this.head = 0;
    return all;
  }
}
