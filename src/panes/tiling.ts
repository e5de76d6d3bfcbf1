// Where a new pane goes. It takes half of the largest pane that can spare it, so a person's own layout is never
// rearranged. A window with no such pane is full, and the next one is tried: `shop`, `shop-2`, `shop-3`.

// In less, a coding agent hides its footer or a part of its dialogs, and muxbus could not read its screen.
const MIN_COLUMNS = 70;
const MIN_ROWS = 20;
// The windows that follow the caller's own, if that has no name.
const OVERFLOW = "workers";

/** A pane with its size, as it is when no pane is zoomed. */
export interface Tile {
  id: string;
  columns: number;
  rows: number;
}

/** A pane to halve. The new pane takes the half to the right, or the one below. */
export interface Split {
  pane: string;
  direction: "right" | "down";
}

/** The windows that a new pane may go into. */
export interface Windows {
  /** The panes of the caller's window, if the caller is in one. */
  own: Tile[] | undefined;
  /** The name that was chosen for the caller's window. */
  ownName?: string;
  /** The panes of the window of a name, if there is one. */
  named(name: string): Tile[] | undefined;
}

/** Where to open a pane that belongs in `window`, or else beside the caller: in a split, or in a new window. */
export function placeFor(
  window: string | undefined,
  { own, ownName, named }: Windows,
): Split | { window: string | undefined } {
  if (window === undefined && !own) return { window };
  const beside = window === undefined ? splitOf(own!) : undefined;
  if (beside) return beside;
  for (let number = 1;; number++) {
    const name = `${window ?? ownName ?? OVERFLOW}${number > 1 ? `-${number}` : ""}`;
    const tiles = named(name);
    const place = tiles ? splitOf(tiles) : { window: name };
    if (place) return place;
  }
}

/** Whether a window's name is that of one into which the window `first` has overflowed. */
export function isOverflowOf(first: string, name: string): boolean {
  return name.startsWith(first) && /^-\d+$/.test(name.slice(first.length));
}

function splitOf(tiles: Tile[]): Split | undefined {
  // A border takes one cell.
  const half = (cells: number): number => Math.floor((cells - 1) / 2);
  return tiles.toSorted((a, b) => b.columns * b.rows - a.columns * a.rows).flatMap(({ id, columns, rows }): Split[] => {
    const fitsBeside = half(columns) >= MIN_COLUMNS && rows >= MIN_ROWS;
    const fitsBelow = half(rows) >= MIN_ROWS && columns >= MIN_COLUMNS;
    const isWide = columns / MIN_COLUMNS >= rows / MIN_ROWS;
    if (!fitsBeside && !fitsBelow) return [];
    return [{ pane: id, direction: fitsBeside && (isWide || !fitsBelow) ? "right" : "down" }];
  })[0];
}
