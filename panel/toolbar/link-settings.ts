import {
  describeLink,
  formatStall,
  isLinkOn,
  LINK_LIMITS,
  LINK_PRESETS,
  parseStall,
  type LinkSettings,
} from "../../trace/link.ts";

/** One text box of the link. */
export interface LinkSetting {
  label: string;
  unit: string;
  placeholder: string;
  hint: string;
  /** The longest usual value, in characters. */
  size: number;
  format(link: LinkSettings): string;
  /** Empty text turns the setting off. Throws an error that a user can act on. */
  parse(text: string): LinkSettings;
}

function milliseconds(key: "latency" | "jitter", label: string, hint: string): LinkSetting {
  return {
    label,
    unit: "ms",
    placeholder: "0",
    hint,
    size: 4,
    format: (link) => String(link[key] || ""),
    parse(text) {
      const ms = Number(/^(\d+(?:\.\d+)?)\s*(?:ms)?$/.exec(text || "0")?.[1]);
      if (ms <= LINK_LIMITS[key]) return { [key]: ms || undefined };
      throw new Error(`${label} is a number of milliseconds from 0 to ${LINK_LIMITS[key]}.`);
    },
  };
}

export const LINK_SETTINGS: readonly LinkSetting[] = [
  milliseconds("latency", "Latency", "Round trip added, half each way"),
  milliseconds("jitter", "Jitter", "The round trip varies by up to this much either way"),
  {
    label: "Stall",
    unit: "",
    placeholder: "ms/s",
    hint: "500/10 passes nothing for 500 ms, every 10 s",
    size: 7,
    format: ({ stall }) => (stall?.ms ? formatStall(stall) : ""),
    parse: (text) => ({ stall: text === "" || text === "0" ? undefined : parseStall(text) }),
  },
];

export const OFF = "Off";
export const CUSTOM = "Custom";

export function presetName(link: LinkSettings): string {
  if (!isLinkOn(link)) return OFF;
  const description = describeLink(link).join();
  return LINK_PRESETS.find(({ settings }) => describeLink(settings).join() === description)?.name ?? CUSTOM;
}

export function applySetting(link: LinkSettings, setting: LinkSetting, text: string): LinkSettings {
  const entries = Object.entries({ ...link, ...setting.parse(text.trim()) });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
