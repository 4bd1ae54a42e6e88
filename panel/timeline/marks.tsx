import { memo, type ReactNode } from "react";
import type { Mark, Span } from "../../analysis/views.ts";
import { describeLink } from "../../trace/link.ts";
import { formatCount, formatMs, formatTime } from "../format/quantity.ts";
import { usePanel } from "../store.ts";
import { Icon, type IconName } from "../widgets/icon.tsx";
import { cover, fractionAt, percent } from "./scale.ts";

/** Of marks of one kind that are closer than this, only the last is drawn. */
const CROWDED_PIXELS = 6;

function present(mark: Mark): { icon: IconName; label: string; detail: string } {
  switch (mark.kind) {
    case "link": {
      const settings = describeLink(mark.settings).join(", ");
      return { icon: "link", label: settings || "Link off", detail: `Link ${settings ? `set to ${settings}` : "off"}` };
    }
    case "stall":
      return { icon: "pause", label: "Stall", detail: `Link stalled for ${formatMs(mark.ms)}` };
    case "load":
      return { icon: "load", label: "Load", detail: `Loaded ${mark.url}` };
    case "gap": {
      const missing = mark.dropped > 0 ? formatCount(mark.dropped, "event") : "events";
      return { icon: "warning", label: "Gap", detail: `Gap in the recording: ${missing} missing` };
    }
  }
}

export const Marks = memo(function Marks({ window, width }: { window: Span; width: number }): ReactNode {
  const source = usePanel((state) => state.source);
  const slots = new Map<string, Mark>();
  for (const mark of source.analysis.marks(window)) {
    slots.set(`${mark.kind} ${Math.floor((fractionAt(window, mark.t) * width) / CROWDED_PIXELS)}`, mark);
  }
  const marks = [...slots.values()].sort((a, b) => a.t - b.t);
  return (
    <div className="timeline-layer marks" role="group" aria-label="Marks">
      {marks.map((mark, index) => {
        const { icon, label, detail } = present(mark);
        const room = { from: mark.t, to: marks[index + 1]?.t ?? window.to };
        const description = `${formatTime(mark.t)} ${detail}`;
        return (
          <div key={`${mark.kind} ${mark.t}`} className={`mark ${mark.kind}`}>
            <span
              className="mark-line"
              style={cover(window, { from: mark.t, to: mark.t + (mark.kind === "stall" ? mark.ms : 0) })}
            />
            <span
              className="mark-label"
              role="img"
              aria-label={description}
              title={description}
              style={{ left: percent(fractionAt(window, mark.t)), maxWidth: cover(window, room).width }}
            >
              <Icon name={icon} />
              <span className="truncated">{label}</span>
            </span>
          </div>
        );
      })}
    </div>
  );
});
