/** Characters that move the cursor, start an escape sequence, break a line or reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const MAX_CAUSE_CHARACTERS = 300;

/** Spells out what a terminal would act on. The spelling is JSON's, so it is valid inside a JSON string too. */
export function visible(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Breaks at spaces only, so that a long URL or field name stays whole for copying. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.split(" ")) {
    if (line !== "" && line.length + 1 + word.length > width) {
      lines.push(line);
      line = word;
    } else {
      line = line === "" ? word : `${line} ${word}`;
    }
  }
  return [...lines, line];
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function rounded(amount: number): number {
  return Number(amount.toPrecision(3));
}

/** Playwright's errors open with the name of the call and go on with its log. */
export function firstLineOf(error: unknown): string {
  const [line = ""] = (error instanceof Error ? error.message : String(error)).split("\n");
  return line.replace(/^(browserType|browser|page|keyboard)\.\w+: /, "").slice(0, MAX_CAUSE_CHARACTERS);
}
