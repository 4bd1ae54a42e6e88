import { useId, useRef, useState, type ReactNode } from "react";
import { describeLink, isLinkOn, LINK_PRESETS, type LinkSettings } from "../../trace/link.ts";
import { Icon } from "../widgets/icon.tsx";
import { consume, onEscape } from "../widgets/keys.ts";
import { applySetting, CUSTOM, LINK_SETTINGS, OFF, presetName, type LinkSetting } from "./link-settings.ts";

interface Props {
  link: LinkSettings;
  onChange(link: LinkSettings): void;
}

/** Text that has been typed but not applied. */
interface Draft {
  text: string;
  problem?: string;
}

export function LinkControls({ link, onChange }: Props): ReactNode {
  const id = useId();
  const presetSelect = useRef<HTMLSelectElement>(null);
  const [drafts, setDrafts] = useState<Record<string, Draft | undefined>>({});
  const [choseCustom, setChoseCustom] = useState(false);

  function setDraft({ label }: LinkSetting, draft?: Draft): void {
    setDrafts((others) => ({ ...others, [label]: draft }));
  }

  function apply(setting: LinkSetting): void {
    const draft = drafts[setting.label];
    if (!draft) return;
    try {
      onChange(applySetting(link, setting, draft.text));
      setDraft(setting);
      setChoseCustom(false);
    } catch (error) {
      setDraft(setting, { text: draft.text, problem: (error as Error).message });
    }
  }

  function choosePreset(name: string): void {
    setDrafts({});
    setChoseCustom(name === CUSTOM);
    if (name !== CUSTOM) onChange(LINK_PRESETS.find((preset) => preset.name === name)?.settings ?? {});
  }

  function turnOff(): void {
    choosePreset(OFF);
    presetSelect.current?.focus();
  }

  return (
    <>
      <div className="toolbar-group link-preset">
        <span className="toolbar-divider" />
        <label htmlFor={id}>Link</label>
        <select
          id={id}
          ref={presetSelect}
          aria-label="Link preset"
          value={choseCustom ? CUSTOM : presetName(link)}
          onChange={({ target }) => choosePreset(target.value)}
        >
          <option>{OFF}</option>
          {LINK_PRESETS.map(({ name, settings }) => (
            <option key={name} title={describeLink(settings).join(", ")}>
              {name}
            </option>
          ))}
          <option>{CUSTOM}</option>
        </select>
      </div>
      <div className="toolbar-group" role="group" aria-label="Simulated link">
        {LINK_SETTINGS.map((setting) => {
          const draft = drafts[setting.label];
          return (
            <label key={setting.label} className="link-setting" title={setting.hint}>
              {setting.label}
              <input
                aria-label={setting.label}
                aria-invalid={draft?.problem !== undefined}
                aria-describedby={draft?.problem && id + setting.label}
                style={{ width: `calc(${setting.size}ch + 14px)` }}
                placeholder={setting.placeholder}
                spellCheck={false}
                autoComplete="off"
                value={draft?.text ?? setting.format(link)}
                onChange={({ target }) => setDraft(setting, { text: target.value })}
                onBlur={() => apply(setting)}
                onKeyDown={(event) => {
                  onEscape(draft !== undefined, () => setDraft(setting))(event);
                  if (event.key !== "Enter") return;
                  consume(event);
                  apply(setting);
                }}
              />
              {setting.unit}
            </label>
          );
        })}
        {isLinkOn(link) && (
          <button
            type="button"
            className="chip link-on"
            title={`The link is simulated: ${describeLink(link).join(", ")}`}
            onClick={turnOff}
          >
            <Icon name="warning" /> Link on<span className="chip-action">Turn off</span>
          </button>
        )}
      </div>
      {LINK_SETTINGS.map(({ label }) => {
        const problem = drafts[label]?.problem;
        return (
          problem && (
            <p key={label} id={id + label} className="link-problem" role="alert">
              <Icon name="warning" /> {problem} The link is unchanged.
            </p>
          )
        );
      })}
    </>
  );
}
