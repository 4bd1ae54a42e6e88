import { visible } from "./text.ts";

/** Rows as aligned lines. The columns in `right` hold numbers. */
export function formatTable(rows: string[][], right: number[] = []): string[] {
  const cells = rows.map((row) => row.map(visible));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    right.includes(column) ? cell.padStart(widthOf(column)) : cell.padEnd(widthOf(column));
  return cells.map((row) => row.map(pad).join("  ").trimEnd());
}
