import type { Style } from "../../platform/style.ts";

const STYLES = new Map<string, Style>([
  ["blocked", "red"],
  ["stale", "magenta"],
  ["gone", "magenta"],
  ["working", "yellow"],
  ["done", "green"],
  ["ended", "dim"],
  ["idle", "blue"],
]);

/** The colour of a state, wherever it is shown. */
export function stateStyle(state: string): Style | undefined {
  return STYLES.get(state);
}
