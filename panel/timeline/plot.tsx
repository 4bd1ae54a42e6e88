import type { ReactNode } from "react";
import { Area, AreaChart, XAxis, YAxis } from "recharts";
import type { Span } from "../../analysis/views.ts";
import { useSize } from "../widgets/use-size.ts";
import type { Series } from "./series.ts";

export interface PlotProps<Point> {
  window: Span;
  points: readonly Point[];
  series: readonly Series<Point>[];
  min: number;
  max: number;
}

const MARGIN = { top: 3, right: 0, bottom: 1, left: 0 };

/** Draws the curves alone. The axis, cursor and readouts are the timeline's, shared by every plot. */
export function Plot<Point extends { t: number }>({ window, points, series, min, max }: PlotProps<Point>): ReactNode {
  const [measure, { width, height }] = useSize();
  return (
    <div className="plot" ref={measure} aria-hidden>
      {width > 0 && height > 0 && (
        <AreaChart width={width} height={height} data={points} margin={MARGIN} accessibilityLayer={false}>
          <XAxis hide type="number" dataKey="t" domain={[window.from, window.to]} allowDataOverflow />
          <YAxis hide type="number" domain={[min, max]} allowDataOverflow />
          {series.map(({ label, color, shape, stepped, value }) => (
            <Area
              key={label}
              dataKey={value}
              type={stepped ? "stepAfter" : "linear"}
              stroke={`var(--${color})`}
              strokeWidth={shape === "area" ? 1 : 1.5}
              strokeDasharray={shape === "dashed" ? "4 3" : undefined}
              fill={shape === "area" ? `var(--${color})` : "none"}
              fillOpacity={0.2}
              activeDot={false}
              isAnimationActive={false}
            />
          ))}
        </AreaChart>
      )}
    </div>
  );
}
