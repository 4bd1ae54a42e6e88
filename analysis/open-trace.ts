import { readTrace } from "../trace/file/reader.ts";
import { Analysis } from "./analysis.ts";

export interface OpenedTrace {
  analysis: Analysis;
  /** What was wrong with the file without stopping it being read, as sentences. */
  warnings: string[];
}

/** Analyses a trace file, plain or gzipped. Throws an InputError, whose message is for the user, if it is refused. */
export async function openTrace(
  stream: ReadableStream<Uint8Array>,
  options: { detail: boolean } = { detail: true },
): Promise<OpenedTrace> {
  const analysis = new Analysis(options);
  const warnings = await readTrace(stream, (event) => {
    if (event.type === "settle") analysis.settle();
    else analysis.push(event);
  });
  analysis.settle();
  return { analysis, warnings };
}
