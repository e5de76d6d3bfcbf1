import { failedWith, plainCause, retryStatus } from "../failures.ts";
import type { AgentEvent, HookEvent, Payload, SubagentNews } from "../harness.ts";
import { textAt } from "../payload.ts";
import { awaitingAnswer, awaitingApproval, shortPath } from "../wants.ts";
import { callOf } from "./tools.ts";

/** What the input of one of Copilot CLI's hooks means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const agentEvent = eventOf(payload);
  const id = textAt(payload, "agent_id");
  // A subagent has a session of its own, and a notification spells the field another way.
  const session = textAt(payload, "parent_agent_id") ?? textAt(payload, "session_id") ?? textAt(payload, "sessionId");
  return agentEvent && {
    agentEvent,
    session,
    cwd: textAt(payload, "cwd"),
    at: Date.parse(textAt(payload, "timestamp") ?? ""),
    log: id ? undefined : textAt(payload, "transcript_path"),
    subagent: id ? { id } : undefined,
    subagents: subagentNews(payload),
  };
}

function eventOf(payload: Payload): AgentEvent | undefined {
  const tool = textAt(payload, "tool_name");
  switch (payload.hook_event_name) {
    case "SessionStart": {
      const isNew = payload.source !== "resume";
      return { type: "start", fresh: isNew, blank: isNew, withPrompt: true };
    }
    case "UserPromptSubmit": {
      const text = textAt(payload, "prompt") ?? "";
      // News is kept for an event that is sure to hand it to the model.
      return text.startsWith("<system_notification>") ? { type: "busy" } : { type: "prompt", text, typed: true };
    }
    case "PreToolUse": {
      const question = tool === "AskUserQuestion" ? textAt(payload, "tool_input", "message") : undefined;
      return { type: "tool", call: callOf(payload), shell: tool === "Bash", question };
    }
    case "PostToolUse":
      return { type: "toolDone", call: callOf(payload) };
    case "PostToolUseFailure":
      return { type: "toolDone", call: callOf(payload), failed: tool !== "Bash" };
    case "Notification":
      return dialogEvent(payload);
    case "ErrorOccurred": {
      // It calls every such error recoverable. If it gives up, no event follows, and its log has the failure.
      const cause = plainCause(textAt(payload, "error", "message") ?? "unknown");
      return payload.error_context === "model_call" ? { type: "busy", retry: retryStatus({ cause }, 0) } : undefined;
    }
    case "Stop":
      // A subagent's stop does not say whether the agent has yet to read its result. The log does.
      return payload.agent_id
        ? undefined
        : { type: "stop", message: "", canContinue: payload.stop_hook_active !== true };
    case "SessionEnd":
      return {
        type: "end",
        exit: true,
        awaited: true,
        lastTurn: payload.reason === "error" ? failedWith("unknown") : undefined,
      };
  }
}

// PermissionRequest would not do: it also comes for a call that is allowed with no dialog.
function dialogEvent(payload: Payload): AgentEvent | undefined {
  const type = payload.notification_type;
  if (type === "elicitation_dialog") return { type: "blocked", message: awaitingAnswer(undefined), asks: true };
  if (type !== "permission_prompt") return undefined;
  const wanted = textAt(payload, "message")?.replace(/^(?:Run command|Use MCP tool): /, "")
    .replace(/^Edit file: (.*)/, (_, path) => `edit ${shortPath(path, textAt(payload, "cwd"))}`);
  return { type: "blocked", message: awaitingApproval(wanted) };
}

// The agent's turn may end before the first event of a subagent that it has started.
function subagentNews(payload: Payload): SubagentNews | undefined {
  const starts = payload.hook_event_name === "PreToolUse" && payload.tool_name === "Agent";
  return starts && textAt(payload, "tool_input", "mode") === "background" ? { expected: "new" } : undefined;
}
