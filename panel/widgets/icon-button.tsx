import type { ReactNode } from "react";
import { Icon, type IconName } from "./icon.tsx";

interface Props {
  icon: IconName;
  label: string;
  disabled?: boolean;
  /** Said in the tooltip, after the label. */
  hint?: string;
  expanded?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, disabled, hint, expanded, onClick }: Props): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      aria-expanded={expanded}
      title={hint ? `${label}. ${hint}` : label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
