import { failedWith, namesLimit, plainCause } from "../failures.ts";
import type { AgentEvent, HookEvent, Payload } from "../harness.ts";
import { textAt } from "../payload.ts";
import { awaitingAnswer } from "../wants.ts";
import { callOf } from "./tools.ts";

/** What a message from our extension in pi means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const agentEvent = eventOf(payload);
  const commandLine = Array.isArray(payload.argv) ? payload.argv.map(String) : undefined;
  return agentEvent && { agentEvent, session: textAt(payload, "session"), cwd: textAt(payload, "cwd"), commandLine };
}

function eventOf(payload: Payload): AgentEvent | undefined {
  const answer = textAt(payload, "answer");
  switch (payload.type) {
    case "session_start": {
      const blank = payload.blank === true;
      return { type: "start", fresh: blank && payload.reason === "startup", blank };
    }
    case "session_compact":
      return { type: "compacted" };
    case "prompt":
      return { type: "prompt", text: textAt(payload, "text") ?? "", typed: payload.typed !== false };
    case "tool_call":
      return { type: "tool", call: callOf(payload), shell: payload.toolName === "bash" };
    case "tool_result":
      // A command that failed may still have changed files.
      return {
        type: "toolDone",
        call: callOf(payload),
        failed: payload.isError === true && payload.toolName !== "bash",
      };
    case "tool_lost":
      return { type: "toolLost", call: callOf(payload) };
    case "ui_prompt_start":
      return { type: "blocked", message: awaitingAnswer(textAt(payload, "title")) };
    case "ui_prompt_end":
      return { type: "busy" };
    case "answered":
      return { type: "busy", finished: { message: "", answer } };
    case "completed":
      return { type: "stop", message: "", answer, canContinue: payload.continued !== true };
    case "error":
      return failureEvent(payload);
    case "aborted":
      return { type: "interrupt" };
    case "session_shutdown":
      return { type: "end", exit: true };
  }
}

function failureEvent(payload: Payload): AgentEvent {
  const cause = plainCause(textAt(payload, "cause") ?? "unknown");
  const { message, failure } = failedWith(cause, namesLimit(cause));
  const waitMs = failure.kind === "limit" ? Number(payload.retryAfter) * 1000 : 0;
  const resetsAt = waitMs > 0 ? Date.now() + waitMs : failure.resetsAt;
  return { type: "stop", message, failure: { ...failure, resetsAt }, canContinue: false };
}
