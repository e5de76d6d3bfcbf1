import { SECOND } from "../../platform/duration.ts";
import { counted } from "../../platform/text.ts";
import { describeReset, FAILURE_STYLE, type Label, type Shown, stateStyle } from "./state_style.ts";

const NOTABLE = ["blocked", "stale", "working", "done"];

/** One count of a summary, and its colour. */
export type SummaryPart = Label;

/**
 * The counts that a person wants at a glance, such as `2 blocked`. An agent that has failed counts as that alone, and
 * idle agents count only when nothing else does. With `now`, the first limit to lift shows its time.
 */
export function summarize(agents: Shown[], asks: number, now?: number): SummaryPart[] {
  const count = (state: string): SummaryPart[] => {
    const found = agents.filter((agent) => agent.state === state && !agent.failure).length;
    return found > 0 ? [{ text: `${found} ${state}`, style: stateStyle(state) }] : [];
  };
  const failed = (kind: Shown["failure"], words: string): SummaryPart[] => {
    const found = agents.filter(({ failure }) => failure === kind).length;
    return found > 0 ? [{ text: `${found} ${words}`, style: FAILURE_STYLE }] : [];
  };
  const parts = [
    ...failed("crash", "crashed"),
    ...failed("error", "failed"),
    ...failed("limit", `at limit${now === undefined ? "" : nextReset(agents, now)}`),
    ...NOTABLE.flatMap(count),
    ...(asks > 0 ? [{ text: counted(asks, "ask"), style: "red" as const }] : []),
  ];
  return parts.length > 0 ? parts : count("idle");
}

function nextReset(agents: Shown[], now: number): string {
  const ahead = agents.map(({ resets_at }) => (resets_at ?? 0) * SECOND).filter((at) => at > now);
  return ahead.length > 0 ? ` ${describeReset(Math.min(...ahead), now)}` : "";
}
