import type { Command } from "commander";
import {
  type Direction,
  LINK_LIMITS,
  LINK_PRESETS,
  type LinkSettings,
  type OneWaySettings,
  parseStall,
  type Stall,
} from "../trace/link.ts";
import { InputError } from "../trace/schema.ts";
import { numberFor } from "./flag-values.ts";

type Amount = keyof OneWaySettings;

export type LinkFlags = Omit<LinkSettings, Direction> & { preset?: LinkSettings } & {
  [Flag in `${Direction}${Capitalize<Amount>}`]?: number;
};

const DIRECTIONS = ["up", "down"] as const;
const AMOUNTS = [
  { name: "latency", key: "Latency", unit: "ms", help: "round trip added, half each way" },
  { name: "jitter", key: "Jitter", unit: "ms", help: "the round trip varies by up to this much either way" },
  { name: "loss", key: "Loss", unit: "percent", help: "messages lost each way; a reliable channel resends them" },
  { name: "bandwidth", key: "Bandwidth", unit: "kbit/s", help: "the most that passes each way" },
] as const;

export const parseSeed = numberFor("--seed", { most: LINK_LIMITS.seed, whole: true });

export function addLinkFlags(command: Command): Command {
  command.optionsGroup("The link:");
  command.option("--preset <name>", `${presetNames()}; other flags change it`, parsePreset);
  for (const { name, unit, help } of AMOUNTS) {
    command.option(`--${name} <${unit}>`, help, numberFor(`--${name}`, { most: LINK_LIMITS[name] }));
  }
  const parseBurst = numberFor("--burst", { least: 1, most: LINK_LIMITS.burst });
  command
    .option("--burst <messages>", "how many are lost in a row, on average", parseBurst)
    .option("--stall <ms/s>", "500/10 passes nothing for 500 ms, every 10 s", parseStallFlag)
    .option("--seed <n>", "the same seed gives the same delays and losses", parseSeed);
  for (const direction of DIRECTIONS) {
    for (const { name, unit } of AMOUNTS) {
      const flag = `--${direction}-${name}`;
      const help = `${name} ${direction === "up" ? "from" : "to"} the page alone`;
      command.option(`${flag} <${unit}>`, help, numberFor(flag, { most: LINK_LIMITS[name] }));
    }
  }
  return command;
}

export function linkOf(flags: LinkFlags): LinkSettings {
  const { preset = {}, latency, jitter, loss, bandwidth, burst, stall, seed } = flags;
  const link: LinkSettings = { ...preset, ...defined({ latency, jitter, loss, bandwidth, burst, stall, seed }) };
  for (const direction of DIRECTIONS) {
    const amounts = AMOUNTS.map(({ name, key }) => {
      // A preset's setting for one direction would otherwise outrank a flag for both.
      const inherited = flags[name] === undefined ? preset[direction]?.[name] : undefined;
      return [name, flags[`${direction}${key}`] ?? inherited] as const;
    });
    const own = defined(Object.fromEntries(amounts));
    if (Object.keys(own).length > 0) link[direction] = own;
    else delete link[direction];
  }
  return link;
}

function defined<Settings extends object>(settings: Settings): Partial<Settings> {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)) as Partial<Settings>;
}

export function parseStallFlag(text: string): Stall {
  try {
    return parseStall(text);
  } catch (error) {
    throw new InputError(`--stall cannot be "${text}". ${(error as Error).message}`);
  }
}

function parsePreset(text: string): LinkSettings {
  const preset = LINK_PRESETS.find(({ name }) => slug(name) === slug(text));
  if (!preset) throw new InputError(`--preset is one of ${presetNames()}, not "${text}".`);
  return preset.settings;
}

function presetNames(): string {
  return LINK_PRESETS.map(({ name }) => slug(name)).join(", ");
}

function slug(name: string): string {
  return name.toLowerCase().replaceAll(" ", "-");
}
