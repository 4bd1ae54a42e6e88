import { createContext, use, useMemo } from "react";
import { createStore, useStore, type StoreApi } from "zustand";
import type { Correction, Scope, Span } from "../analysis/views.ts";
import type { LiveCommands, Source } from "./source.ts";

export type ViewName = "Performance" | "Corrections" | "Fields";
export type Range = "minute" | "everything";

export interface FieldChoice {
  entity: string;
  field: string;
}

/** What the user picked from one recording, and which means nothing in another. */
interface Choices {
  entity: string | undefined;
  span: Span | undefined;
  /** Stops the charts from following the recording, so that a selected span does not scroll away. */
  heldWindow: Span | null;
  /** Kept whole, so that an open diff outlives the analysis letting it go. */
  correction: Correction | null;
  field: FieldChoice | null;
}

export interface PanelState extends Choices {
  source: Source;
  commands: LiveCommands;
  view: ViewName;
  range: Range;
  filter: string;
  showSource(source: Source): void;
  showView(view: ViewName): void;
  showRange(range: Range): void;
  holdWindow(heldWindow: Span | null): void;
  selectEntity(entity: string | undefined): void;
  selectSpan(span: Span): void;
  clearSpan(): void;
  selectCorrection(correction: Correction | null): void;
  selectField(field: FieldChoice): void;
  setFilter(filter: string): void;
}

const NO_CHOICES: Choices = { entity: undefined, span: undefined, heldWindow: null, correction: null, field: null };

export function createPanelStore(source: Source, commands: LiveCommands): StoreApi<PanelState> {
  return createStore<PanelState>((set) => ({
    ...NO_CHOICES,
    source,
    commands,
    view: "Performance",
    range: "minute",
    filter: "",
    showSource: (next) =>
      set((state) => ({ source: next, ...(next.analysis === state.source.analysis ? {} : NO_CHOICES) })),
    showView: (view) => set({ view }),
    showRange: (range) => set({ range, heldWindow: null }),
    holdWindow: (heldWindow) => set({ heldWindow }),
    selectEntity: (entity) => set({ entity, correction: null, field: null }),
    selectSpan: (span) => set({ span, correction: null }),
    clearSpan: () => set({ span: undefined, heldWindow: null }),
    selectCorrection: (correction) => set({ correction }),
    selectField: (field) => set({ field }),
    setFilter: (filter) => set({ filter }),
  }));
}

export const StoreContext = createContext<StoreApi<PanelState> | null>(null);

export function usePanel<Slice>(select: (state: PanelState) => Slice): Slice {
  const store = use(StoreContext);
  if (!store) throw new Error("usePanel needs a StoreContext above it.");
  return useStore(store, select);
}

/** The entity and span that every view and the verdict follow. */
export function useScope(): Scope {
  const entity = usePanel((state) => state.entity);
  const span = usePanel((state) => state.span);
  return useMemo(() => ({ entity, span }), [entity, span]);
}
