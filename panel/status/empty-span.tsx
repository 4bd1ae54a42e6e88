import type { ReactNode } from "react";
import { usePanel } from "../store.ts";
import { EmptyState } from "../widgets/empty-state.tsx";

export function EmptySpan({ title }: { title: string }): ReactNode {
  const clearSpan = usePanel((state) => state.clearSpan);
  return (
    <EmptyState title={title}>
      <p>Select another span in Performance, or look at the whole recording.</p>
      <button type="button" className="button" onClick={clearSpan}>
        Show whole recording
      </button>
    </EmptyState>
  );
}
