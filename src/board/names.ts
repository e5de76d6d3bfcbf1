// Names are shortened where they agree, so that what tells them apart stays.
//
//   acme/shop/checkout-dev   acme/shop/checkout-test   acme/api/dev      in 16 columns:
//   …shop/…dev               …shop/…test               …api/dev
import { fit, span, widthOf } from "./line.ts";

// A word with the signs after it. A long word counts as several, so that its agreeing start can go.
const PIECE = /(?:[\p{L}\p{M}]{1,12}|\p{N}{1,6}|[^])[^\p{L}\p{M}\p{N}]*/gu;
const MIN_DROPPED = 2;

/** A piece that some names have in common, along with all the pieces before it. */
interface Piece {
  text: string;
  /** How many names have it. */
  count: number;
  /** Which share of the names that agree up to it have it too. */
  agreement: number;
  dropped: boolean;
  next: Map<string, Piece>;
}

/** A label of at most `width` columns for each name. Labels differ as the names do, even if that takes more room. */
export function shortNames(names: string[], width: number): Map<string, string> {
  const shown = new Map(names.map((name) => [name, span(name).text]));
  if ([...shown.values()].every((text) => widthOf(text) <= width)) return shown;
  const paths = piecesOf(shown);
  for (const path of paths.values()) {
    // A piece goes from every name that has it, so that alike names are shortened alike.
    for (const piece of droppable(path)) {
      const shared = path.filter(({ count }) => count > 1).length;
      // Names differ in a piece that most of them lack. It goes only to leave room for the piece that is a name's own.
      if (widthOf(labelOf(piece.agreement > 0.5 ? path : path.slice(0, shared + 1))) > width) piece.dropped = true;
    }
  }
  const labels = new Map([...paths].map(([name, path]) => [name, cut(labelOf(path), width)]));
  const uses = new Map<string, number>();
  for (const label of labels.values()) uses.set(label, (uses.get(label) ?? 0) + 1);
  return new Map([...labels].map(([name, label]) => [name, uses.get(label) === 1 ? label : shown.get(name)!]));
}

function piecesOf(names: Map<string, string>): Map<string, Piece[]> {
  const first = new Map<string, Piece>();
  const paths = new Map([...names].map(([name, shown]) => {
    let level = first;
    const path = (shown.match(PIECE) ?? []).map((text) => {
      const piece = level.get(text) ?? { text, count: 0, agreement: 0, dropped: false, next: new Map() };
      level.set(text, piece);
      piece.count++;
      level = piece.next;
      return piece;
    });
    return [name, path];
  }));
  for (const path of paths.values()) {
    path.forEach((piece, index) => piece.agreement = piece.count / (path[index - 1]?.count ?? names.size));
  }
  return paths;
}

/** The pieces that a name shares with others, the least telling first. Its last piece always stays. */
function droppable(path: Piece[]): Piece[] {
  return path.slice(0, -1).filter(({ count, text }) => count > 1 && text.length >= MIN_DROPPED)
    .sort((a, b) => b.agreement - a.agreement);
}

function labelOf(path: Piece[]): string {
  return path.map(({ text, dropped }, index) => !dropped ? text : path[index - 1]?.dropped ? "" : "…").join("");
}

function cut(text: string, width: number): string {
  return widthOf(text) <= width ? text : fit([span(text)], width).map((part) => part.text).join("").trimEnd();
}
