import type { Command } from "commander";
import type { EntityReport } from "../../analysis/report.ts";
import { numberFor } from "../flag-values.ts";

export interface GateFlags {
  maxCorrections?: number;
  maxError?: number;
  maxSnaps?: number;
}

export interface GateReport {
  /** Its flag, without the dashes in front. */
  gate: string;
  limit: number;
  value: number;
  broken: boolean;
}

interface Gate {
  name: string;
  key: keyof GateFlags;
  whole: boolean;
  help: string;
  measure(entities: EntityReport[]): number;
}

const GATES: Gate[] = [
  {
    name: "max-corrections",
    key: "maxCorrections",
    whole: true,
    help: "the most corrections allowed",
    measure: (entities) => entities.reduce((sum, { corrections }) => sum + corrections, 0),
  },
  {
    name: "max-error",
    key: "maxError",
    whole: false,
    help: "the largest error allowed in a corrected field, in the game's units",
    measure: (entities) =>
      entities
        .flatMap(({ fields }) => Object.values(fields))
        .reduce((most, { maxError }) => Math.max(most, maxError), 0),
  },
  {
    name: "max-snaps",
    key: "maxSnaps",
    whole: true,
    help: "the most snaps allowed",
    measure: (entities) => entities.reduce((sum, { snaps }) => sum + snaps, 0),
  },
];

export function addGateFlags(command: Command): Command {
  command.optionsGroup("Gates, for each player:");
  for (const { name, whole, help } of GATES) command.option(`--${name} <n>`, help, numberFor(`--${name}`, { whole }));
  return command;
}

/** The gates that are set, each with the value of its worst player. */
export function checkGates(flags: GateFlags, players: { entities: EntityReport[] }[]): GateReport[] {
  return GATES.flatMap(({ name, key, measure }) => {
    const limit = flags[key];
    if (limit === undefined) return [];
    const value = Math.max(...players.map(({ entities }) => measure(entities)));
    return [{ gate: name, limit, value, broken: value > limit }];
  });
}
