import { median, quantile } from "./stats.ts";

const BLANK = ["", "", ""];

/** One line of the results. */
export interface Row {
  work: string;
  subject: string;
  result: string;
  /** What it is held against, and how it compares. */
  against: Comparison[];
}

/** A figure as a multiple of another, with the target if there is one. */
export interface Comparison {
  name: string;
  /** The other figure, as it is printed. Absent if that was not run. */
  figure?: string;
  ratio?: number;
  /** The difference, where the target is on that and not on a ratio. */
  addedMs?: number;
  atMost?: number;
  atLeast?: number;
}

/** `31.2 ms (p99 40.1)`. */
export function timing(samples: number[]): string {
  return `${median(samples).toFixed(1)} ms (p99 ${quantile(samples, 0.99).toFixed(1)})`;
}

/** Compares the median of some timings with that of others. */
export function versus(name: string, ours: number[], theirs: number[] | undefined, atMost?: number): Comparison {
  return { name, atMost, figure: theirs && timing(theirs), ratio: theirs && median(ours) / median(theirs) };
}

/** The rows as a Markdown table. */
export function formatRows(rows: Row[]): string {
  const lines = rows.flatMap(({ work, subject, result, against }) =>
    (against.length > 0 ? against.map(cells) : [BLANK])
      .map((comparison, index) => [...(index === 0 ? [work, subject, result] : BLANK), ...comparison])
  );
  const table = [["Work", "Build", "Result", "Against", "Ratio", "Target"], ...lines];
  const widths = table[0]!.map((_, column) => Math.max(...table.map((line) => line[column]!.length)));
  const format = (line: string[]): string =>
    `| ${line.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`;
  return [format(table[0]!), format(widths.map((width) => "-".repeat(width))), ...lines.map(format)].join("\n");
}

function cells({ name, figure, ratio, addedMs, atMost, atLeast }: Comparison): string[] {
  if (addedMs !== undefined) {
    const target = atMost === undefined ? "" : `≤ ${atMost} ms: ${verdict(addedMs <= atMost)}`;
    return [`${name} ${figure}`, `${addedMs < 0 ? "" : "+"}${addedMs.toFixed(1)} ms`, target];
  }
  if (ratio === undefined) return [`${name}: not run`, "", ""];
  const met = ratio <= (atMost ?? Infinity) && ratio >= (atLeast ?? 0);
  const bound = atMost === undefined ? atLeast && `≥ ${atLeast}` : `≤ ${Number(atMost.toFixed(3))}`;
  return [
    `${name} ${figure ?? ""}`.trim(),
    atMost === 0 ? String(ratio) : ratio.toFixed(ratio < 0.1 ? 3 : 2),
    bound ? `${bound}: ${verdict(met)}` : "",
  ];
}

function verdict(met: boolean): string {
  return met ? "met" : "**missed**";
}
