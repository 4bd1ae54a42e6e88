import "./toolbar.css";
import type { ReactNode } from "react";
import { usePanel } from "../store.ts";
import { IconButton } from "../widgets/icon-button.tsx";
import { EntitySelect } from "./entity-select.tsx";
import { LinkControls } from "./link-controls.tsx";

export function Toolbar(): ReactNode {
  const live = usePanel((state) => state.source.live);
  const commands = usePanel((state) => state.commands);
  return (
    <div className="toolbar">
      <div className="toolbar-group" role="group" aria-label="Recording">
        {live && (
          <IconButton
            icon={live.paused ? "resume" : "pause"}
            label={live.paused ? "Resume recording" : "Pause recording"}
            onClick={() => commands.setPaused(!live.paused)}
          />
        )}
        <IconButton icon="clear" label="Clear" onClick={() => commands.clear()} />
        <span className="toolbar-divider" />
        <EntitySelect />
        {live?.paused && <span className="chip">Paused</span>}
      </div>
      {live && <LinkControls link={live.link} onChange={(link) => commands.setLink(link)} />}
    </div>
  );
}
