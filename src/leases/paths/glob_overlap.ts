import type { CharSet, Glob, Segment, Sequence } from "./glob.ts";

/** The steps that one question may still take. */
export interface Budget {
  steps: number;
}

/** Far more than any real pair of claims needs. */
export function newBudget(): Budget {
  return { steps: 1_000_000 };
}

/** Whether some path matches both globs. Once the budget is spent the answer is yes, which is the safe one. */
export function globsMeet(a: Glob, b: Glob, budget: Budget = newBudget()): boolean {
  const charsMeet = (x: CharSet, y: CharSet): boolean => {
    budget.steps -= x.length * y.length;
    return x.some(([low, high]) => y.some(([from, to]) => low <= to && from <= high));
  };
  const segmentsMeet = (x: Segment, y: Segment): boolean =>
    x.some((left) => y.some((right) => sequencesMeet(left, right, charsMeet, budget)));
  return sequencesMeet(a, b, segmentsMeet, budget);
}

/** Walks both sequences at once, visiting each pair of positions at most once. */
function sequencesMeet<T>(a: Sequence<T>, b: Sequence<T>, meet: (x: T, y: T) => boolean, budget: Budget): boolean {
  const seen = new Set<number>();
  const pending: [number, number][] = [[0, 0]];
  while (pending.length > 0) {
    const [i, j] = pending.pop()!;
    if (--budget.steps < 0 || (i === a.length && j === b.length)) return true;
    const position = i * (b.length + 1) + j;
    if (seen.has(position)) continue;
    seen.add(position);
    const [x, y] = [a[i], b[j]];
    if (x === "*" || y === "*") {
      // The star ends here, or it takes the other side's item.
      if (x !== undefined) pending.push([i + 1, j]);
      if (y !== undefined) pending.push([i, j + 1]);
    } else if (x !== undefined && y !== undefined && meet(x, y)) pending.push([i + 1, j + 1]);
  }
  return false;
}
