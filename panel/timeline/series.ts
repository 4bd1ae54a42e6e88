export interface Series<Point> {
  label: string;
  /** A colour of the theme. Series that share a track differ in `shape` too. */
  color: "red" | "orange" | "blue" | "green" | "purple" | "grey";
  shape: "area" | "line" | "dashed" | "dotted";
  /** For a value that jumps rather than glides. */
  stepped?: boolean;
  value(point: Point): number | null;
  readout(point: Point): string;
}

export function describePoint<Point>(series: readonly Series<Point>[], point: Point | undefined): string {
  return point
    ? series.map(({ label, readout }) => `${label} ${readout(point)}`.trim()).join(", ")
    : "nothing recorded";
}

export function valuesOf<Point>(series: readonly Series<Point>[], points: readonly Point[]): number[] {
  return series.flatMap(({ value }) => points.map(value)).filter((value): value is number => Number.isFinite(value));
}
