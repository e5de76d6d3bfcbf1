import { commandHookEvent, permissionEvent, startEvent } from "../command_hooks.ts";
import type { AgentEvent, HookEvent, Payload } from "../harness.ts";
import { textAt } from "../payload.ts";
import { failureInLog } from "./log.ts";
import { subagentNews } from "./subagents.ts";
import { callOf } from "./tools.ts";

/** What the input of one of Codex's hooks means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const event = commandHookEvent(payload, eventOf(payload));
  const log = textAt(payload, "agent_transcript_path") ?? textAt(payload, "transcript_path");
  return event &&
    { ...event, log, subagent: event.subagent && { ...event.subagent, log }, subagents: subagentNews(payload) };
}

function eventOf(payload: Payload): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "UserPromptSubmit":
      return { type: "prompt", text: textAt(payload, "prompt") ?? "", typed: true };
    case "PreToolUse":
      return { type: "tool", call: callOf(payload), shell: payload.tool_name === "Bash" };
    case "PostToolUse":
      return { type: "toolDone", call: callOf(payload) };
    case "PermissionRequest":
      return permissionEvent(payload, callOf(payload));
    case "Stop":
      return {
        type: "stop",
        message: "",
        answer: textAt(payload, "last_assistant_message"),
        canContinue: payload.stop_hook_active !== true,
      };
    case "SubagentStart":
      return payload.agent_id ? { type: "child" } : undefined;
    case "SubagentStop":
      return payload.agent_id ? { type: "stop", message: "", canContinue: false } : undefined;
    case "Interrupt":
      return { type: "interrupt" };
    case "SessionEnd":
      // `codex exec` ends straight after a failed request.
      return { type: "end", lastTurn: failureInLog(textAt(payload, "transcript_path") ?? "") };
  }
}
