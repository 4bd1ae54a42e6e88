import { memo, type ReactNode } from "react";
import type { Finding, Mark, Span } from "../../analysis/views.ts";
import type { Severity } from "../../trace/events.ts";
import { describeLink } from "../../trace/link.ts";
import { findingGroups } from "../checks/findings.ts";
import { SEVERITY_LOOKS } from "../checks/severity-icon.tsx";
import { formatCount, formatMs, formatTime } from "../format/quantity.ts";
import { usePanel } from "../store.ts";
import { Icon, type IconName } from "../widgets/icon.tsx";
import { cover, fractionAt, percent } from "./scale.ts";

/** Of marks of one kind that are closer than this, only the last is drawn. */
const CROWDED_PIXELS = 6;

interface Flag {
  kind: Mark["kind"] | "finding";
  severity?: Severity;
  span: Span;
  icon: IconName;
  label: string;
  detail: string;
}

function present(mark: Mark): Pick<Flag, "icon" | "label" | "detail"> {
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

function fromMark(mark: Mark): Flag {
  const to = mark.t + (mark.kind === "stall" ? mark.ms : 0);
  return { kind: mark.kind, span: { from: mark.t, to }, ...present(mark) };
}

function fromFinding({ severity, cause, entity, title, span }: Finding): Flag {
  const { icon, label } = SEVERITY_LOOKS[severity];
  const detail = `${label} ${cause}${entity === null ? "" : ` of ${entity}`}: ${title}, until ${formatTime(span.to)}`;
  return { kind: "finding", severity, span, icon, label: cause, detail };
}

export const Marks = memo(function Marks({ window, width }: { window: Span; width: number }): ReactNode {
  const source = usePanel((state) => state.source);
  const entity = usePanel((state) => state.entity);
  const findings = findingGroups(source, { entity })
    .map(({ finding }) => finding)
    .filter(({ span }) => span.to >= window.from && span.from <= window.to);
  const slots = new Map<string, Flag>();
  // Reversed, so that the most important finding keeps a crowded slot.
  for (const flag of [...source.analysis.marks(window).map(fromMark), ...findings.reverse().map(fromFinding)]) {
    slots.set(`${flag.kind} ${Math.floor((fractionAt(window, flag.span.from) * width) / CROWDED_PIXELS)}`, flag);
  }
  const flags = [...slots.values()].sort((a, b) => a.span.from - b.span.from);
  return (
    <div className="timeline-layer marks" role="group" aria-label="Marks">
      {flags.map(({ kind, severity = "", span, icon, label, detail }, index) => {
        // A fault's name outranks whatever follows it closely, but for another fault.
        const next = flags.find((other, at) => at > index && (severity !== "fault" || other.severity === "fault"));
        const room = { from: span.from, to: next?.span.from ?? window.to };
        const description = `${formatTime(span.from)} ${detail}`;
        return (
          <div key={`${kind} ${span.from}`} className={`mark ${kind} ${severity}`}>
            <span className="mark-line" style={cover(window, span)} />
            <span
              className="mark-label"
              role="img"
              aria-label={description}
              title={description}
              style={{ left: percent(fractionAt(window, span.from)), maxWidth: cover(window, room).width }}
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
