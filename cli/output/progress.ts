import type { AnalysisViews } from "../../analysis/views.ts";
import { counted, visible } from "./text.ts";

const CLEAR_LINE = "\r\u001b[K";
/** A log keeps every line, whereas a terminal's is overwritten. */
const LOG_EVERY_SECONDS = 5;

/** How a run is going, on standard error. */
export class Progress {
  private next = 1;
  private onScreen = false;

  constructor(
    private readonly label: string,
    private readonly seconds: number,
  ) {}

  show(elapsed: number, players: { analysis: AnalysisViews }[]): void {
    if (elapsed < this.next) return;
    const { stderr } = process;
    this.next = Math.floor(elapsed) + (stderr.isTTY ? 1 : LOG_EVERY_SECONDS);
    const totals = players.map(({ analysis }) => analysis.totals({}));
    const results = totals.reduce((sum, each) => sum + each.results, 0);
    const corrections = totals.reduce((sum, each) => sum + each.corrections, 0);
    const causes = new Set(players.flatMap(({ analysis }) => analysis.findings({}).map(({ cause }) => cause)));
    const tally = `${corrections} of ${counted(results, "result")} corrected`;
    const line = visible(
      [`${this.label}, ${Math.floor(elapsed)} of ${this.seconds} s: ${tally}`, ...causes].join("; "),
    );
    stderr.write(stderr.isTTY ? CLEAR_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
    this.onScreen = stderr.isTTY;
  }

  clear(): void {
    if (this.onScreen) process.stderr.write(CLEAR_LINE);
  }
}
