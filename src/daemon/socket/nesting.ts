/** The most arrays and objects that a request may have inside each other. Writing one back takes stack for each. */
export const MAX_DEPTH: number = 500;

/** Whether a line of JSON nests deeper than {@link MAX_DEPTH}. */
export function isTooDeep(line: string): boolean {
  if (line.length <= MAX_DEPTH) return false;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < line.length; at++) {
    const char = line[at];
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" ? 1 : 0;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}
