/** A list that lets its oldest items go once their total weight passes a budget. */
export class BudgetedList<Item extends { t: number }> {
  items: Item[] = [];
  /** Items older than this have been let go. */
  horizon = -Infinity;
  private weight = 0;

  constructor(
    private readonly budget: number,
    private readonly weigh: (item: Item) => number,
  ) {}

  add(item: Item): void {
    this.items.push(item);
    this.weight += this.weigh(item);
    if (this.weight <= this.budget) return;
    let dropped = 0;
    while (this.weight > 0.9 * this.budget && dropped < this.items.length - 1) {
      this.weight -= this.weigh(this.items[dropped++] as Item);
    }
    this.items = this.items.slice(dropped);
    this.horizon = (this.items[0] as Item).t;
  }
}
