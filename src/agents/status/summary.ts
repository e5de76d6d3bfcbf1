import { stateStyle } from "./state_style.ts";
import type { Style } from "../../platform/style.ts";
import { counted } from "../../platform/text.ts";

const NOTABLE = ["blocked", "stale", "working", "done"];

/** One count of a summary, and its colour. */
export interface SummaryPart {
  text: string;
  style: Style | undefined;
}

/** The counts that a person wants at a glance, such as `2 blocked`. Idle agents count only when nothing else does. */
export function summarize(agents: { state: string }[], asks: number): SummaryPart[] {
  const count = (state: string): SummaryPart[] => {
    const found = agents.filter((agent) => agent.state === state).length;
    return found > 0 ? [{ text: `${found} ${state}`, style: stateStyle(state) }] : [];
  };
  const parts = [
    ...NOTABLE.flatMap(count),
    ...(asks > 0 ? [{ text: counted(asks, "ask"), style: "red" as const }] : []),
  ];
  return parts.length > 0 ? parts : count("idle");
}
