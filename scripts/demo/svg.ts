import { graphemes, widthOf } from "../../src/board/line.ts";

const [CELL, LINE, MARGIN] = [8.4, 19, 14];
const [BACKGROUND, FOREGROUND, ALARM] = ["#16181d", "#d7dae0", "#c0392b"];
const COLOURS = ["#16181d", "#ff6b6b", "#8fd694", "#f0c674", "#7ab0f5", "#d19aff", "#5fd7d7", "#d7dae0"];

interface Pen {
  colour?: string;
  ground?: string;
  bold?: boolean;
  dim?: boolean;
  inverse?: boolean;
}

/** A screen that tmux captured with its colours, as a picture. Each word is pinned to its column. */
export function screenToSvg(screen: string, columns: number, rows: number): string {
  let pen: Pen = {};
  const shapes = screen.split("\n").flatMap((line, row) => {
    let column = 0;
    // deno-lint-ignore no-control-regex
    return line.split(/(\x1b\[[\d;]*m)/).flatMap((part) => {
      if (part.startsWith("\x1b")) {
        pen = part.slice(2, -1).split(";").map(Number).reduce(applyCode, pen);
        return [];
      }
      const start = column;
      column += widthOf(part);
      return draw(part, pen, start, row);
    });
  });
  const [width, height] = [Math.round(columns * CELL + 2 * MARGIN), rows * LINE + 2 * MARGIN];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    `  font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">`,
    `  <rect width="${width}" height="${height}" rx="8" fill="${BACKGROUND}" />`,
    ...shapes.map((shape) => `  ${shape}`),
    "</svg>\n",
  ].join("\n");
}

function applyCode(pen: Pen, code: number): Pen {
  if (code === 0) return {};
  if (code === 97) return { ...pen, colour: "#ffffff" };
  if (code === 41 || code === 49) return { ...pen, ground: code === 41 ? ALARM : undefined };
  if (code === 22) return { ...pen, bold: false, dim: false };
  if (code === 39 || (code >= 30 && code <= 37)) return { ...pen, colour: COLOURS[code - 30] };
  return { ...pen, ...{ 1: { bold: true }, 2: { dim: true }, 7: { inverse: true }, 27: { inverse: false } }[code] };
}

function draw(text: string, pen: Pen, column: number, row: number): string[] {
  const x = (at: number): string => (MARGIN + at * CELL).toFixed(1);
  const [top, ink] = [MARGIN + row * LINE, pen.colour ?? FOREGROUND];
  const width = (part: string): string => (widthOf(part) * CELL).toFixed(1);
  const look = `fill="${pen.inverse ? BACKGROUND : ink}"${pen.bold ? ' font-weight="bold"' : ""}${
    pen.dim ? ' opacity=".55"' : ""
  }`;
  const words = [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
    const escaped = word.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const length = graphemes(word).length > 1 ? ` textLength="${width(word)}"` : "";
    return `<text x="${x(column + widthOf(text.slice(0, index)))}" y="${top + 14}"${length} ${look}>${escaped}</text>`;
  });
  const fill = pen.inverse ? ink : pen.ground;
  const ground = `<rect x="${x(column)}" y="${top}" width="${width(text)}" height="${LINE}" fill="${fill}" />`;
  return fill && text ? [ground, ...words] : words;
}
