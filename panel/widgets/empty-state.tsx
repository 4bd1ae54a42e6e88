import type { ReactNode } from "react";

export function EmptyState({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    // It scrolls in a short panel, and a keyboard can only scroll what it can focus.
    <section className="empty-state" aria-label={title} tabIndex={0} data-testid="empty-state">
      <div>
        <h2>{title}</h2>
        {children}
      </div>
    </section>
  );
}
