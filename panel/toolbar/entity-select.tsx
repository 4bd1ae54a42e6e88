import type { ReactNode } from "react";
import { usePanel } from "../store.ts";

/** Options are marked, so that no name a game gives an entity can stand for "all". */
const PREFIX = "entity:";

export function EntitySelect(): ReactNode {
  const source = usePanel((state) => state.source);
  const entity = usePanel((state) => state.entity);
  const selectEntity = usePanel((state) => state.selectEntity);
  return (
    <select
      aria-label="Entity"
      title="Entity"
      value={entity === undefined ? "" : PREFIX + entity}
      onChange={({ target }) => selectEntity(target.value === "" ? undefined : target.value.slice(PREFIX.length))}
    >
      <option value="">All entities</option>
      {source.analysis.entities().map(({ id }) => (
        <option key={id} value={PREFIX + id}>
          {id}
        </option>
      ))}
    </select>
  );
}
