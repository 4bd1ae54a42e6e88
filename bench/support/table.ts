export function printTable(rows: (string | number)[][]): void {
  const widths = rows[0].map((_cell, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const pad = (cell: string | number, column: number): string =>
    column === 0 ? String(cell).padEnd(widths[column]) : String(cell).padStart(widths[column]);
  for (const row of rows) console.log(row.map(pad).join("  "));
}

/** A missed target fails the run, after every figure has been printed. */
export function target(what: string, met: boolean): void {
  console.log(`${met ? "met   " : "MISSED"}  ${what}`);
  if (!met) process.exitCode = 1;
}
