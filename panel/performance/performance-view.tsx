import { useMemo, type ReactNode } from "react";
import { NoResults } from "../status/no-results.tsx";
import { usePanel } from "../store.ts";
import { axisTop, pointAt, pointsFor } from "../timeline/scale.ts";
import { describePoint, valuesOf } from "../timeline/series.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { Track } from "../timeline/track.tsx";
import { useTimeWindow } from "../timeline/use-time-window.ts";
import { useSize } from "../widgets/use-size.ts";
import { holdSamples } from "./hold-samples.ts";
import { TRACKS, type TrackSpec } from "./tracks.ts";

const LINK_TRACKS = TRACKS.filter((track) => !track.needsPrediction);

export function PerformanceView(): ReactNode {
  const { analysis } = usePanel((state) => state.source);
  const entity = usePanel((state) => state.entity);
  if (!analysis.span) return <NoResults />;
  const hasResults = analysis.totals({ entity }).results > 0;
  return (
    <div className="split">
      {!hasResults && <NoResults />}
      <Charts tracks={hasResults ? TRACKS : LINK_TRACKS} />
    </div>
  );
}

function Charts({ tracks }: { tracks: readonly TrackSpec[] }): ReactNode {
  const source = usePanel((state) => state.source);
  const entity = usePanel((state) => state.entity);
  const window = useTimeWindow();
  const [measure, { width }] = useSize();
  const points = useMemo(() => {
    // The window of a young recording reaches into time that has yet to come.
    const span = { from: window.from, to: Math.min(window.to, source.analysis.span?.to ?? window.to) };
    return holdSamples(source.analysis.chart({ entity, span }, pointsFor(width)));
  }, [source, entity, window, width]);
  const allSeries = tracks.flatMap((track) => track.series);
  return (
    <div className="pane" ref={measure}>
      <Timeline window={window} describe={(t) => describePoint(allSeries, pointAt(points, t))}>
        {tracks.map(({ title, series, formatAxis, leastMax }) => (
          <Track
            key={title}
            title={title}
            window={window}
            points={points}
            series={series}
            min={0}
            max={axisTop([leastMax, ...valuesOf(series, points)])}
            formatAxis={formatAxis}
          />
        ))}
      </Timeline>
    </div>
  );
}
