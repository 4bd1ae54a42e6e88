import type { MouseEvent, ReactNode } from "react";
import { formatSpan } from "../format/quantity.ts";
import { usePanel } from "../store.ts";
import { Icon } from "../widgets/icon.tsx";

export function SpanChip(): ReactNode {
  const span = usePanel((state) => state.span);
  const clearSpan = usePanel((state) => state.clearSpan);
  if (!span) return null;

  function remove({ currentTarget }: MouseEvent): void {
    // The chip is about to go, and would take the focus with it.
    currentTarget.closest("main")?.querySelector<HTMLElement>("[role=tab][aria-selected=true]")?.focus();
    clearSpan();
  }

  return (
    <button
      type="button"
      className="chip span-chip"
      aria-label={`Clear span ${formatSpan(span)}`}
      title="Clear span (Esc)"
      onClick={remove}
    >
      {formatSpan(span)}
      <Icon name="close" />
    </button>
  );
}
