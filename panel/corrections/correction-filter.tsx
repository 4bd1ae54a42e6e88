import type { ReactNode } from "react";
import { usePanel } from "../store.ts";
import { Icon } from "../widgets/icon.tsx";
import { onEscape } from "../widgets/keys.ts";
import { CauseSelect } from "./cause-select.tsx";

export function CorrectionFilter(): ReactNode {
  const filter = usePanel((state) => state.filter);
  const setFilter = usePanel((state) => state.setFilter);
  return (
    <>
      <label className="filter" title="Words match a field, an entity, a tick or “snapped”; -word excludes">
        <Icon name="filter" />
        <input
          type="search"
          aria-label="Filter corrections"
          placeholder="Filter"
          spellCheck={false}
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
          onKeyDown={onEscape(filter !== "", () => setFilter(""))}
        />
      </label>
      <CauseSelect />
    </>
  );
}
