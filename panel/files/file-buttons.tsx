import { useRef, type ChangeEvent, type ReactNode } from "react";
import { usePanel } from "../store.ts";
import { IconButton } from "../widgets/icon-button.tsx";

export function FileButtons(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const canSave = usePanel((state) => state.source.live?.canSave ?? false);
  const openFile = usePanel((state) => state.openFile);
  const saveFile = usePanel((state) => state.saveFile);

  function openChosen({ target }: ChangeEvent<HTMLInputElement>): void {
    const file = target.files?.[0];
    if (file) void openFile(file);
    // Otherwise choosing the same file again would not count as a change.
    target.value = "";
  }

  return (
    <>
      <input ref={picker} type="file" hidden onChange={openChosen} />
      <IconButton icon="open" label="Open trace" onClick={() => picker.current?.click()} />
      <IconButton icon="save" label="Save trace" disabled={!canSave} onClick={() => void saveFile()} />
    </>
  );
}
