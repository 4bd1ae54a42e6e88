import { useLayoutEffect, useRef, useState, type RefObject, type UIEvent } from "react";

interface Options<Row> {
  enabled: boolean;
  /** While a row is selected, the list stays put even at its end. */
  held: boolean;
  rows: readonly Row[];
  rowKey(row: Row): string | number;
  rowHeight: number;
}

interface Tail {
  /** The user has scrolled away from the newest row. */
  behind: boolean;
  resume(): void;
  onScroll(event: UIEvent<HTMLElement>): void;
}

/** Keeps a growing list at its end or, once the user has left the end, on the rows being read. */
export function useTail<Row>(scroller: RefObject<HTMLElement | null>, options: Options<Row>): Tail {
  const { enabled, held, rows, rowKey, rowHeight } = options;
  const [scrolledAway, setScrolledAway] = useState(false);
  const previous = useRef({ rows, scrollTop: 0 });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || !enabled) return;
    // The scroll event of a wheel that has just turned may still be on its way.
    const leaving = element.scrollTop < Math.min(previous.current.scrollTop, endOf(element)) - 1;
    if (!scrolledAway && !held && !leaving) {
      element.scrollTo({ top: element.scrollHeight });
    } else if (rows !== previous.current.rows) {
      // Old rows are let go from the top, which would slide the rest from under the reader.
      const wasAt = Math.floor(element.scrollTop / rowHeight);
      const topRow = previous.current.rows[wasAt];
      const isAt = topRow === undefined ? -1 : rows.findIndex((row) => rowKey(row) === rowKey(topRow));
      if (isAt >= 0 && isAt !== wasAt) element.scrollBy({ top: (isAt - wasAt) * rowHeight });
    }
    previous.current = { rows, scrollTop: element.scrollTop };
  }, [scroller, enabled, held, scrolledAway, rows, rowKey, rowHeight]);

  return {
    behind: enabled && scrolledAway,
    resume: () => setScrolledAway(false),
    onScroll: ({ currentTarget }) => {
      previous.current.scrollTop = currentTarget.scrollTop;
      setScrolledAway(currentTarget.scrollTop < endOf(currentTarget) - 2);
    },
  };
}

function endOf(element: HTMLElement): number {
  return element.scrollHeight - element.clientHeight;
}
