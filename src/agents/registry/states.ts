/** The states that muxbus knows by name. Any other string is a valid state too. */
export const STATES: readonly string[] = ["idle", "working", "blocked", "done", "ended", "unknown"];

/** What a wait or a watch names in place of a state to mean any failure. */
export const FAILED: string = "failed";

/** The states in which a dead agent is shown. Only the first is ever stored. */
export const DEAD_STATES: readonly string[] = ["ended", "gone", "stale"];

const KNOWN = [...STATES, FAILED, ...DEAD_STATES];

/** A state as it is stored: in lower case if muxbus knows it, and as it was written otherwise. */
export function stateName(text: string): string {
  return KNOWN.includes(text.toLowerCase()) ? text.toLowerCase() : text;
}

/** Whether `state` is one of `states`, in any letter case. */
export function isOneOf(state: string, states: readonly string[]): boolean {
  return states.some((each) => each.toLowerCase() === state.toLowerCase());
}
