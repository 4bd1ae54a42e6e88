import type { Snapshot, Value } from "../../trace/events.ts";

const FEWEST_DIGITS = 6;
/** Enough to tell any two doubles apart. */
const MOST_DIGITS = 17;

const INVISIBLE = /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const NOT_ASCII = /[^ -~]/gu;

function formatNumber(value: number, digits: number): string {
  if (Object.is(value, -0)) return "-0";
  if (!Number.isFinite(value) || Number.isInteger(value)) return String(value);
  // Rounding into the whole part would print 1234567.5 as 1234570.
  const wholeDigits = Math.floor(Math.log10(Math.abs(value))) + 1;
  return String(Number(value.toPrecision(Math.max(digits, wholeDigits + 1))));
}

function quote(text: string, escaped: RegExp): string {
  return JSON.stringify(text).replace(escaped, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

function formatValue(value: Value, digits = FEWEST_DIGITS, escaped = INVISIBLE): string {
  if (typeof value === "number") return formatNumber(value, digits);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return quote(value, escaped);
  return String(value);
}

/** An accent can be one code point or two, and looks the same either way. */
function hasLookalikes(values: readonly (Value | undefined)[]): boolean {
  const texts = [...new Set(values)].filter((value) => typeof value === "string");
  return new Set(texts.map((text) => text.normalize("NFKC"))).size < texts.length;
}

/** Prints values that are read side by side, briefly, but so that no two different ones look alike. */
export function formatApart(values: readonly (Value | undefined)[]): string[] {
  const escaped = hasLookalikes(values) ? NOT_ASCII : INVISIBLE;
  const print = (digits: number): string[] =>
    values.map((value) => (value === undefined ? "" : formatValue(value, digits, escaped)));
  const distinct = new Set(print(MOST_DIGITS)).size;
  let digits = FEWEST_DIGITS;
  while (new Set(print(digits)).size < distinct) digits++;
  return print(digits);
}

export function formatSnapshot({ fields, values }: Snapshot): string {
  const entries = values.map((value, index) => [fields[index], formatValue(value)].filter(Boolean).join(": "));
  return entries.join(", ");
}
