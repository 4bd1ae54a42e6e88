import "./files.css";
import { useEffect, useState, type ReactNode } from "react";
import { usePanel } from "../store.ts";

function carriesFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes("Files") ?? false;
}

/** Opens a file dropped anywhere on the panel. */
export function DropTarget(): ReactNode {
  const openFile = usePanel((state) => state.openFile);
  const [hovering, setHovering] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    function accept(event: DragEvent): void {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      setHovering(true);
    }
    function drop(event: DragEvent): void {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      setHovering(false);
      const file = event.dataTransfer?.files[0];
      if (file) void openFile(file);
    }
    addEventListener("dragenter", accept, listening);
    addEventListener("dragover", accept, listening);
    addEventListener("drop", drop, listening);
    return () => listening.abort();
  }, [openFile]);

  if (!hovering) return null;
  return (
    <div className="drop-hint" onDragLeave={() => setHovering(false)} onPointerMove={() => setHovering(false)}>
      <p>Drop a trace file to open it</p>
    </div>
  );
}
