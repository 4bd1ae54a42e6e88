import { InputError } from "../trace/schema.ts";

export interface Range {
  least?: number;
  most?: number;
  whole?: boolean;
}

/** A parser for one flag's number. `Number` alone would take "", "0x10" and "Infinity". */
export function numberFor(
  flag: string,
  { least = 0, most = Infinity, whole = false }: Range = {},
): (text: string) => number {
  return (text: string): number => {
    const value = /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text) ? Number(text) : NaN;
    if (Number.isFinite(value) && value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InputError(`${flag} takes a ${whole ? "whole " : ""}number ${range}, not "${text}".`);
  };
}
