import type { KeyboardEvent } from "react";

/** A key that the panel has used must go no further: DevTools has its own use for Escape, the console drawer. */
export function consume(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

/** A key handler that takes Escape only while there is something to dismiss. */
export function onEscape(active: boolean, dismiss: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (!active || event.key !== "Escape") return;
    consume(event);
    dismiss();
  };
}

export function isShortcut(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey;
}
