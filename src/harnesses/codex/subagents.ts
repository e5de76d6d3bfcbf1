import type { Payload, SubagentNews } from "../harness.ts";
import { textAt } from "../payload.ts";

/** What a tool call tells of subagents. Their own first event may come only after the agent's stop. */
export function subagentNews(payload: Payload): SubagentNews | undefined {
  const tool = payload.hook_event_name === "PreToolUse" ? textAt(payload, "tool_name") ?? "" : "";
  if (/^(collaboration)?spawn_agent$/.test(tool)) return { expected: "new" };
  return /^(collaboration)?followup_task$/.test(tool) ? { expected: "resumed" } : undefined;
}
