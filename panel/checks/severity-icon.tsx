import type { ReactNode } from "react";
import type { Severity } from "../../trace/events.ts";
import { Icon, type IconName } from "../widgets/icon.tsx";

export const SEVERITY_LOOKS: Record<Severity, { icon: IconName; label: string }> = {
  fault: { icon: "fault", label: "Fault" },
  warning: { icon: "warning", label: "Warning" },
  note: { icon: "info", label: "Note" },
};

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const { icon, label } = SEVERITY_LOOKS[severity];
  return (
    <span className={`severity ${severity}`} title={label}>
      <Icon name={icon} label={label} />
    </span>
  );
}
