/** The candidate that `input` most likely was meant to be, if any is close. */
export function nearest(input: string, candidates: Iterable<string>): string | undefined {
  const typed = input.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const edits = editDistance(typed, known);
    // Two short words with nothing in common are few edits apart too.
    if (edits >= Math.max(typed.length, known.length)) continue;
    // A candidate that contains the typed word ranks between one that is 1 edit away and one that is 2.
    const distance = Math.min(edits, typed.length > 2 && known.includes(typed) ? 1.5 : Infinity);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (a[i] === b[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length]!;
}
