// A turn that fails has no event, and neither has a subagent that is interrupted. Their transcripts tell.
import { failedWith, namesLimit } from "../failures.ts";
import type { LoggedEnd, Status } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { lastLineMatching, lastLinesWith } from "../transcript.ts";

const TURN_MARK = /"type":"event_msg","payload":\{"type":"(task_started|task_complete|turn_aborted)"/;
const CALL_END = /"type":"event_msg","payload":\{"type":"(item_completed|mcp_tool_call_end|exec_command_end)"/;

/** Whether the end of a transcript shows that a call has ended. */
export function hasResult(log: string, id: string): boolean {
  return lastLinesWith(log, JSON.stringify(id)).some((line) => CALL_END.test(line));
}

/** How a subagent's turn ended, by its transcript. */
export function endInLog(log: string): LoggedEnd | undefined {
  try {
    const entry = lastMark(log);
    const type = textAt(entry, "payload", "type");
    if (type === undefined || type === "task_started") return undefined;
    const outcome = type === "turn_aborted"
      ? "interrupted"
      : valueAt(entry, "payload", "error")
      ? "failed"
      : "finished";
    return { at: timeOf(entry), outcome };
  } catch (error) {
    // A line may be half written. A log that cannot be read will never tell, and must not hold the agent for ever.
    return error instanceof SyntaxError ? undefined : { at: 0, outcome: "finished" };
  }
}

/** Why a session's last turn failed, by its transcript. */
export function failureInLog(log: string): Status | undefined {
  try {
    const entry = lastMark(log);
    const error = valueAt(entry, "payload", "error");
    if (!error) return undefined;
    const [message, code = ""] = [textAt(error, "message") ?? "unknown", textAt(error, "codex_error_info")];
    return failedWith(apiMessageIn(message), code.endsWith("limit_exceeded") || namesLimit(message), timeOf(entry));
  } catch {
    return undefined;
  }
}

function lastMark(log: string): unknown {
  return JSON.parse(lastLineMatching(log, TURN_MARK) ?? "null");
}

function timeOf(entry: unknown): number {
  return Date.parse(textAt(entry, "timestamp") ?? "");
}

// Codex passes on the body of a refusal as it came.
function apiMessageIn(text: string): string {
  try {
    return textAt(JSON.parse(text), "error", "message") ?? text;
  } catch {
    return text;
  }
}
