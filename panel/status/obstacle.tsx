import type { ReactNode } from "react";
import type { LiveStatus } from "../source.ts";
import { usePanel } from "../store.ts";

/** Something that keeps the panel from hearing the page at all. */
export interface Obstacle {
  title: string;
  advice: string;
  needsReload?: boolean;
}

export function findObstacle(live: LiveStatus | null): Obstacle | null {
  // A game in a frame can answer even when the page around it is not enabled.
  if (!live || live.bridge === "answering" || live.versionProblem) return null;
  if (live.site?.state === "unsupported") {
    return {
      title: "Mispredict cannot run on this page",
      advice: "Open your game from an http:// or https:// address, such as a dev server on localhost.",
    };
  }
  if (live.site?.state === "disabled") {
    return {
      title: `Mispredict is not enabled on ${live.site.host}`,
      advice:
        "Click the Mispredict button in the browser's toolbar (it may be in the extensions menu) to enable this site.",
    };
  }
  if (live.bridge === "awaited") return null;
  return {
    title: "Reload to start recording",
    advice:
      "Mispredict has to be in the page before the game starts, and loses touch with it when the extension updates.",
    needsReload: true,
  };
}

export function ReloadButton(): ReactNode {
  const commands = usePanel((state) => state.commands);
  return (
    <button type="button" className="button primary" onClick={() => commands.reloadPage()}>
      Reload
    </button>
  );
}
