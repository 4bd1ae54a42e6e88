import { useId, useRef, useState, type ReactNode } from "react";
import { describeLink, isLinkOn, LINK_PRESETS, SPIKE_MS } from "../../trace/link.ts";
import type { LiveStatus } from "../source.ts";
import { usePanel } from "../store.ts";
import { IconButton } from "../widgets/icon-button.tsx";
import { Icon } from "../widgets/icon.tsx";
import { LinkBox, type LinkEditor } from "./link-box.tsx";
import { LinkPane } from "./link-pane.tsx";
import { CUSTOM, LINK_SETTINGS, OFF, presetName } from "./link-settings.ts";

export function LinkControls({ live }: { live: LiveStatus }): ReactNode {
  const { link } = live;
  const id = useId();
  const commands = usePanel((state) => state.commands);
  const presetSelect = useRef<HTMLSelectElement>(null);
  const [generation, setGeneration] = useState(0);
  const [problem, setProblem] = useState<LinkEditor["problem"]>(null);
  const [choseCustom, setChoseCustom] = useState(false);
  const [paneOpen, setPaneOpen] = useState(false);

  const editor: LinkEditor = {
    link,
    generation,
    problem,
    problemId: `${id}problem`,
    onChange(changed) {
      commands.setLink(changed);
      setChoseCustom(false);
    },
    onProblem: (label, message) =>
      setProblem((shown) => (message ? { label, message } : shown?.label === label ? null : shown)),
  };

  function choosePreset(name: string): void {
    setGeneration(generation + 1);
    setProblem(null);
    setChoseCustom(name === CUSTOM);
    const settings = LINK_PRESETS.find((preset) => preset.name === name)?.settings;
    if (name !== CUSTOM) commands.setLink({ ...settings, ...(link.seed !== undefined && { seed: link.seed }) });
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
        <IconButton
          icon="spike"
          label="Spike now"
          hint={`Pass nothing for ${SPIKE_MS} ms (Alt+Shift+S in the game)`}
          onClick={() => commands.spike()}
        />
        <IconButton
          icon="drop"
          label="Drop the connection"
          hint="As a lost network would (Alt+Shift+D in the game)"
          onClick={() => commands.dropConnections()}
        />
      </div>
      <div className="toolbar-group" role="group" aria-label="Simulated link">
        {LINK_SETTINGS.map((setting) => (
          <LinkBox key={setting.label} setting={setting} editor={editor} />
        ))}
        <IconButton
          icon="settings"
          label="More link settings"
          expanded={paneOpen}
          onClick={() => setPaneOpen(!paneOpen)}
        />
        {isLinkOn(link) && (
          <button
            type="button"
            className="chip link-on"
            aria-label="Link on: turn it off"
            title={`The link is simulated: ${describeLink(link).join(", ")}. Click to turn it off.`}
            onClick={turnOff}
          >
            <Icon name="warning" /> Link on <Icon name="close" />
          </button>
        )}
      </div>
      {paneOpen && <LinkPane editor={editor} connections={live.connections} />}
      {problem && (
        <p id={editor.problemId} className="link-problem" role="alert">
          <Icon name="warning" /> {problem.message} The link is unchanged.
        </p>
      )}
    </>
  );
}
