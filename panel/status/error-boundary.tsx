import { Component, type ReactNode } from "react";
import { EmptyState } from "../widgets/empty-state.tsx";

/** Keeps the toolbar alive when a view fails, so that the recording can still be saved and the link turned off. */
export class ErrorBoundary extends Component<{ children: ReactNode; quiet?: boolean }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return (
      !this.props.quiet && (
        <EmptyState title="This view failed">
          <p>{String(error)}</p>
          <p>That is a bug in Mispredict. Save the trace to report it; Clear starts afresh.</p>
        </EmptyState>
      )
    );
  }
}
