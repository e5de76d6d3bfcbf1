import { quotedName } from "../platform/quoting.ts";
import { firstChars } from "../platform/text.ts";
import { isWithin } from "./disk.ts";

const MAX_NAME = 80;
const MAX_LISTED = 6;

/** A path for a model's context: from the agent's directory where it is below it, and unable to pass for other text. */
export function shownPath(path: string, cwd: string): string {
  return quotedName(path !== cwd && cwd !== "/" && isWithin(path, cwd) ? path.slice(cwd.length + 1) : path);
}

/** The name of an agent or a branch for a model's context. */
export function shownName(name: string): string {
  return quotedName(firstChars(name, MAX_NAME));
}

/** `a`, `a and b`, `a, b and c`; of many items, the first few `and 7 more`. */
export function listed(items: string[]): string {
  const shown = items.length > MAX_LISTED
    ? [...items.slice(0, MAX_LISTED - 1), `${items.length - MAX_LISTED + 1} more`]
    : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}
