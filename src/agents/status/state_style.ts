// How an agent's state is ordered, worded and coloured, wherever it is shown. A failure outranks the state.
import { SECOND } from "../../platform/duration.ts";
import { formatMoment } from "../../platform/local_time.ts";
import type { Style } from "../../platform/style.ts";
import type { AgentJson } from "../registry/agent.ts";
import type { FailureKind } from "../registry/failure.ts";

const STYLES = new Map<string, Style>([
  ["blocked", "red"],
  ["stale", "magenta"],
  ["gone", "magenta"],
  ["working", "yellow"],
  ["done", "green"],
  ["ended", "dim"],
  ["idle", "blue"],
]);
const FAILURE_ORDER = ["crash", "error", "limit"];
const STATE_ORDER = [...STYLES.keys()];

/** The colour of every failure, which no state has. */
export const FAILURE_STYLE: Style = "alarm";

/** What an agent is shown by. */
export type Shown = Pick<AgentJson, "state"> & Partial<Pick<AgentJson, "failure" | "resets_at">>;

/** A few words and their colour. */
export interface Label {
  text: string;
  style: Style | undefined;
}

/** The colour of a state. For an agent, which may have failed, use {@link stateLabel}. */
export function stateStyle(state: string): Style | undefined {
  return STYLES.get(state);
}

/** What stands for an agent's state: `working`, `error`, `crash (gone)` or `limit (until 15:00)`. */
export function stateLabel({ state, failure, resets_at }: Shown, now: number): Label {
  if (!failure) return { text: state, style: stateStyle(state) };
  const isOver = state === "gone" || state === "stale" || (state === "ended" && failure !== "crash");
  const notes = [...isOver ? [state] : [], ...resets_at ? [describeReset(resets_at * SECOND, now)] : []];
  return { text: notes.length > 0 ? `${failure} (${notes.join(", ")})` : failure, style: FAILURE_STYLE };
}

/** When a limit lifts, as in `until 15:00`, or that it has. */
export function describeReset(resetsAt: number, now: number): string {
  return `${resetsAt > now ? "until" : "lifted"} ${formatMoment(resetsAt, now)}`;
}

/** A failure in a sentence, as in `ada hit a usage limit (until 15:00): 429`. `text` is its cause or circumstance. */
export function describeFailure(
  { id, failure, text, resetsAt }: { id: string; failure?: FailureKind; text?: string | null; resetsAt?: number },
  now: number,
): string {
  if (failure === "crash") return `${id} crashed ${text ?? ""}`.trimEnd();
  const reset = resetsAt ? ` (${describeReset(resetsAt, now)})` : "";
  return `${id} ${failure === "limit" ? `hit a usage limit${reset}` : "failed"}${text ? `: ${text}` : ""}`;
}

/** An agent's place in a list, lowest first: the failures, then those that need a person, then the rest. */
export function stateRank({ state, failure }: Shown): number {
  if (failure) return FAILURE_ORDER.indexOf(failure);
  return FAILURE_ORDER.length + (STYLES.has(state) ? STATE_ORDER.indexOf(state) : STATE_ORDER.length);
}
