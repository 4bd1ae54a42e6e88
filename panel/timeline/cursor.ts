import { createContext } from "react";

/** The moment under the timeline's one cursor. Only readouts listen, so moving it redraws no chart. */
export const CursorContext = createContext<number | null>(null);
