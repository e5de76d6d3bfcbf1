import type { LoggedEnd, Payload, SubagentNews } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";

// The last line of a turn repeats its answer, and must fit.
const TAIL_BYTES = 1024 * 1024;
const TURN_MARK = /"type":"event_msg","payload":\{"type":"(task_started|task_complete|turn_aborted)"/;

/** What a tool call tells of subagents. Their own first event may come only after the agent's stop. */
export function subagentNews(payload: Payload): SubagentNews | undefined {
  const tool = payload.hook_event_name === "PreToolUse" ? textAt(payload, "tool_name") ?? "" : "";
  if (/^(collaboration)?spawn_agent$/.test(tool)) return { expected: "new" };
  return /^(collaboration)?followup_task$/.test(tool) ? { expected: "resumed" } : undefined;
}

/** How a subagent's turn ended, by its transcript. One that fails or is interrupted shows nowhere else. */
export function endInLog(log: string): LoggedEnd | undefined {
  try {
    const line = tailOf(log).split("\n").findLast((each) => TURN_MARK.test(each));
    const entry: unknown = line && JSON.parse(line);
    const type = textAt(entry, "payload", "type");
    if (type === undefined || type === "task_started") return undefined;
    const outcome = type === "turn_aborted"
      ? "interrupted"
      : valueAt(entry, "payload", "error")
      ? "failed"
      : "finished";
    return { at: Date.parse(textAt(entry, "timestamp") ?? ""), outcome };
  } catch (error) {
    // A line may be half written. A log that cannot be read will never tell, and must not hold the agent for ever.
    return error instanceof SyntaxError ? undefined : { at: 0, outcome: "finished" };
  }
}

function tailOf(path: string): string {
  const file = Deno.openSync(path);
  try {
    const { size } = file.statSync();
    const bytes = new Uint8Array(Math.min(size, TAIL_BYTES));
    file.seekSync(size - bytes.length, Deno.SeekMode.Start);
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  } finally {
    file.close();
  }
}
