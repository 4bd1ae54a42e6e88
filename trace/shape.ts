const enum Move {
  Field,
  Enter,
  Leave,
}

type Key = string | number;

/**
 * One point in a walk over a state. Walks that meet the same keys in the same order end on the same node, so a
 * state's field names are built once, and afterwards cost a comparison each.
 */
export class Shape {
  private lastTaken: Shape | undefined;
  private branches: Map<string, Shape> | undefined;
  private names: string[] | undefined;

  private constructor(
    private readonly tree: { size: number },
    private readonly parent?: Shape,
    private readonly move = Move.Enter,
    private readonly key: Key = "",
  ) {
    tree.size++;
  }

  static root(): Shape {
    return new Shape({ size: 0 });
  }

  get treeSize(): number {
    return this.tree.size;
  }

  field(key: Key): Shape {
    return this.follow(Move.Field, key);
  }

  enter(key: Key): Shape {
    return this.follow(Move.Enter, key);
  }

  leave(): Shape {
    return this.follow(Move.Leave, "");
  }

  /** The dotted path of every field on the way here. */
  fields(): readonly string[] {
    return (this.names ??= Shape.retrace(this).fields);
  }

  /** The dotted path that `key` would have here. */
  pathOf(key: Key): string {
    return [...Shape.retrace(this).open, key].join(".");
  }

  private follow(move: Move, key: Key): Shape {
    const last = this.lastTaken;
    if (last === undefined) return (this.lastTaken = new Shape(this.tree, this, move, key));
    if (last.key === key && last.move === move) return last;
    this.branches ??= new Map([[`${last.move}${last.key}`, last]]);
    let next = this.branches.get(`${move}${key}`);
    if (!next) this.branches.set(`${move}${key}`, (next = new Shape(this.tree, this, move, key)));
    return (this.lastTaken = next);
  }

  private static retrace(end: Shape): { fields: string[]; open: Key[] } {
    const way: Shape[] = [];
    for (let node = end; node.parent; node = node.parent) way.push(node);
    const fields: string[] = [];
    const open: Key[] = [];
    for (const { move, key } of way.reverse()) {
      if (move === Move.Field) fields.push([...open, key].join("."));
      else if (move === Move.Enter) open.push(key);
      else open.pop();
    }
    return { fields, open };
  }
}
