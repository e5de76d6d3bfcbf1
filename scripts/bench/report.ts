/** One line of the results. */
export interface Row {
  work: string;
  /** muxbus's figure, as it is printed. */
  result: string;
  /** The figures that it is held against. */
  beside: string[];
  targets: Target[];
}

/** A bound on a figure. */
export interface Target {
  /** Follows the bound and the figure, as in `× herdlet` or `MB`. */
  unit: string;
  /** NaN if a program that it needs was not run. */
  value: number;
  atMost?: number;
  atLeast?: number;
}

/** A figure to three digits or to a whole number, with its unit. */
export function figure(value: number, unit: string): string {
  if (Number.isNaN(value)) return "not run";
  const digits = Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
  return /^[%/]/.test(unit) ? `${digits}${unit}` : `${digits} ${unit}`;
}

/** The rows as a Markdown table. */
export function formatRows(rows: Row[]): string {
  const lines = rows.map(({ work, result, beside, targets }) => [
    work,
    result,
    beside.join(", "),
    targets.map(({ unit, atMost, atLeast }) =>
      `${atMost === undefined ? "≥" : "≤"} ${figure(atMost ?? atLeast!, unit)}`
    )
      .join("; "),
    targets.map(verdict).join("; "),
  ]);
  const head = ["Work", "muxbus", "Beside it", "Target", "Outcome"];
  const widths = head.map((_, column) => Math.max(...[head, ...lines].map((line) => line[column]!.length)));
  return [head, widths.map((width) => "-".repeat(width)), ...lines]
    .map((line) => `| ${line.map((cell, column) => cell.padEnd(widths[column]!)).join(" | ")} |`).join("\n");
}

function verdict({ unit, value, atMost = Infinity, atLeast = -Infinity }: Target): string {
  if (Number.isNaN(value)) return "not run";
  const word = value <= atMost && value >= atLeast ? "met" : "**missed**";
  // A ratio stands nowhere else in its row.
  return unit.startsWith("×") ? `${word} (${figure(value, "×")})` : word;
}
