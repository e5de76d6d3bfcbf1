import type { Paint, Style } from "../platform/style.ts";
import { oneLine } from "../platform/text.ts";

/** Any text, perhaps with a style. */
export type Cell = string | { text: string; style: Style | undefined };

/** Rows as aligned columns, under a header if there is one. Every cell is made one harmless line. */
export async function formatTable(paint: Paint, header: string[] | undefined, body: Cell[][]): Promise<string> {
  const rows = [...(header ? [header.map((text): Cell => ({ text, style: "bold" }))] : []), ...body].map((row) =>
    row.map((cell) =>
      typeof cell === "string" ? { text: oneLine(cell), style: undefined } : { ...cell, text: oneLine(cell.text) }
    )
  );
  const widthOf = await measurer(rows.flatMap((row) => row.slice(0, -1).map(({ text }) => text)));
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach(({ text }, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(text)));
  }
  return rows.map((row) =>
    row.map(({ text, style }, column) => {
      const padding = column < row.length - 1 ? widths[column]! - widthOf(text) + 2 : 0;
      return paint(style, text) + " ".repeat(padding);
    }).join("").trimEnd()
  ).join("\n");
}

/** How wide texts are on a terminal. The Unicode tables cost start-up time, so plain ASCII does without them. */
async function measurer(texts: string[]): Promise<(text: string) => number> {
  if (texts.every((text) => /^[ -~]*$/.test(text))) return (text) => text.length;
  return (await import("fast-string-width")).default;
}
