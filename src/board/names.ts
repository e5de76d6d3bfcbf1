// Names are shortened where they agree, so that what tells them apart stays. Each step is taken only as far as needed:
//
//   1. What nearly all alike names share goes from them all       acme/shop/checkout-dev     …shop/checkout-dev
//   2. A name loses the start that it shares with some others     …shop/checkout-review      …checkout-review
//   3. A name is cut at its end                                   alpha-integration-worker   alpha-integration…
//   4. Names that would now look alike keep their ends, or else stay whole
import { fit, span, tail, widthOf } from "./line.ts";
import type { State } from "./state.ts";

// A word with the signs after it. A long word counts as several, so that its agreeing start can go.
const PIECE = /(?:[\p{L}\p{M}]{1,12}|\p{N}{1,6}|[^])[^\p{L}\p{M}\p{N}]*/gu;
const NEARLY_ALL = 0.75;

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
    for (const piece of path.slice(0, -1).filter(({ count, agreement }) => count > 1 && agreement >= NEARLY_ALL)) {
      if (widthOf(labelOf(path)) > width) piece.dropped = true;
    }
  }
  const wholes = [...shown.values()];
  const labels = new Map([...paths].map(([name, path]) => [name, cut(shortened(path, wholes, width), width)]));
  const ends = whereAlike(labels, (name) => `…${tail(shown.get(name)!, width - 1)}`);
  return whereAlike(ends, (name) => shown.get(name)!);
}

/** Labels for some names, beside those of all the agents: what tells a name apart is the same in every panel. */
export function labelsFor({ agents = [] }: State, names: string[], width: number): Map<string, string> {
  return shortNames([...agents.map(({ id }) => id), ...names], width);
}

/** Gives each name that shares its label another one. */
function whereAlike(labels: Map<string, string>, other: (name: string) => string): Map<string, string> {
  const uses = new Map<string, number>();
  for (const label of labels.values()) uses.set(label, (uses.get(label) ?? 0) + 1);
  return new Map([...labels].map(([name, label]) => [name, uses.get(label) === 1 ? label : other(name)]));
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

/** A label without as little of its start as makes it fit, unless another name ends the same. Else the whole label. */
function shortened(path: Piece[], names: string[], width: number): string {
  const shared = Math.min(path.filter(({ count }) => count > 1).length, path.length - 1);
  const without = (count: number, end?: number): string =>
    labelOf(path.slice(0, end).map((piece, index) => index < count ? { ...piece, dropped: true } : piece));
  const isOwn = (count: number): boolean => {
    const rest = path.slice(count).map(({ text }) => text).join("");
    return count === 0 || names.filter((name) => name.endsWith(rest)).length === 1;
  };
  // If the whole cannot fit, at least the first piece that is the name's own must.
  for (const end of [undefined, shared + 1]) {
    for (let count = 0; count <= shared; count++) {
      if (widthOf(without(count, end)) <= width && isOwn(count)) return without(count);
    }
  }
  return labelOf(path);
}

function labelOf(path: Piece[]): string {
  return path.map(({ text, dropped }, index) => !dropped ? text : path[index - 1]?.dropped ? "" : "…").join("");
}

function cut(text: string, width: number): string {
  return widthOf(text) <= width ? text : fit([span(text)], width).map((part) => part.text).join("").trimEnd();
}
