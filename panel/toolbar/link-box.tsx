import { useId, useState, type ReactNode } from "react";
import type { LinkSettings } from "../../trace/link.ts";
import { consume, onEscape } from "../widgets/keys.ts";
import { applySetting, type LinkSetting } from "./link-settings.ts";

export interface LinkEditor {
  link: LinkSettings;
  onChange(link: LinkSettings): void;
  /** Rises when every box is to forget what was typed into it. */
  generation: number;
  problem: { label: string; message: string } | null;
  problemId: string;
  onProblem(label: string, message?: string): void;
}

/** One setting's text box. What is typed applies on Enter, or when the box loses the focus. */
export function LinkBox({
  setting,
  editor,
  bare,
}: {
  setting: LinkSetting;
  editor: LinkEditor;
  bare?: boolean;
}): ReactNode {
  const id = useId();
  const { link, generation, problem } = editor;
  const [typed, setTyped] = useState<{ text: string; generation: number }>();
  const draft = typed?.generation === generation ? typed.text : undefined;
  const invalid = problem?.label === setting.label;

  function forget(): void {
    setTyped(undefined);
    editor.onProblem(setting.label);
  }

  function apply(): void {
    if (draft === undefined) return;
    try {
      editor.onChange(applySetting(link, setting, draft));
      forget();
    } catch (error) {
      editor.onProblem(setting.label, (error as Error).message);
    }
  }

  return (
    <span className="link-setting" title={setting.hint}>
      {!bare && <label htmlFor={id}>{setting.label}</label>}
      <input
        id={id}
        aria-label={setting.label}
        aria-invalid={invalid}
        aria-describedby={invalid ? editor.problemId : undefined}
        style={{ width: `calc(${setting.size}ch + 14px)` }}
        placeholder={setting.placeholder(link)}
        spellCheck={false}
        autoComplete="off"
        value={draft ?? setting.format(link)}
        onChange={({ target }) => setTyped({ text: target.value, generation })}
        onBlur={apply}
        onKeyDown={(event) => {
          onEscape(draft !== undefined, forget)(event);
          if (event.key !== "Enter") return;
          consume(event);
          apply();
        }}
      />
      {!bare && setting.unit}
    </span>
  );
}
