import type { ReactNode } from "react";
import { useFindingGroups, usePanel } from "../store.ts";
import { EXPECTED, NO_CAUSE, type CauseFilter } from "./filter.ts";

function labelOf({ cause, entity }: CauseFilter): string {
  return entity === undefined ? cause : `${cause} of ${entity}`;
}

export function CauseSelect(): ReactNode {
  const chosen = usePanel((state) => state.causeFilter);
  const setCauseFilter = usePanel((state) => state.setCauseFilter);
  const named = useFindingGroups()
    .flatMap(({ finding, symptoms }) => [finding, ...symptoms])
    .flatMap(({ cause, corrections }) => (corrections > 0 ? cause : []));
  const offered = [...named.sort(), EXPECTED, NO_CAUSE].map((cause): CauseFilter => ({ cause }));
  // The choice stays on offer after its finding has gone, or the box would show a filter that is not the one in force.
  const options = new Map([...offered, ...(chosen ? [chosen] : [])].map((option) => [JSON.stringify(option), option]));
  return (
    <select
      className={chosen ? "cause-select chosen" : "cause-select"}
      aria-label="Cause"
      title={chosen ? labelOf(chosen) : "Filter by cause"}
      value={chosen ? JSON.stringify(chosen) : ""}
      onChange={({ target }) => setCauseFilter(options.get(target.value) ?? null)}
    >
      <option value="">All causes</option>
      {[...options].map(([value, option]) => (
        <option key={value} value={value}>
          {labelOf(option)}
        </option>
      ))}
    </select>
  );
}
