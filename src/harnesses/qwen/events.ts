import { commandHookEvent, permissionEvent, startEvent } from "../command_hooks.ts";
import { failedWith, plainCause } from "../failures.ts";
import type { AgentEvent, HookEvent, HookSite, Payload, SubagentNews } from "../harness.ts";
import { textAt } from "../payload.ts";
import { lastLinesWith } from "../transcript.ts";
import { awaitingApproval } from "../wants.ts";
import { isOneTurn } from "./flags.ts";
import { callOf } from "./tools.ts";

/** What the input of one of Qwen Code's hooks means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const event = commandHookEvent(payload, eventOf(payload));
  return event && { ...event, log: textAt(payload, "transcript_path"), subagents: subagentNews(payload) };
}

/** Marks the stop of a run with no screen, which has no SessionEnd. */
export function complete(event: HookEvent, { commandLine }: HookSite): HookEvent {
  const { agentEvent } = event;
  // Such a run has no StopFailure, whose hook is started by a helper with a command line of its own.
  if (agentEvent.type !== "stop" || agentEvent.failure || !isOneTurn(commandLine())) return event;
  return { ...event, agentEvent: { ...agentEvent, exits: true } };
}

function eventOf(payload: Payload): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "UserPromptSubmit": {
      // It also comes after each batch of tools, with any text that was typed meanwhile.
      const text = textAt(payload, "prompt");
      return text ? { type: "prompt", text, typed: true, joins: !payload.submitted_prompt } : undefined;
    }
    case "PreToolUse":
      return { type: "tool", call: callOf(payload), shell: payload.tool_name === "run_shell_command" };
    case "PostToolUse":
      return { type: "toolDone", call: callOf(payload) };
    case "PostToolUseFailure":
      if (payload.is_interrupt === true) return { type: "interrupt" };
      // A command that failed may still have changed files.
      return { type: "toolDone", call: callOf(payload), failed: payload.tool_name !== "run_shell_command" };
    case "PermissionRequest":
      // A background subagent's request is refused with no dialog. That of any other subagent has a notification too.
      return payload.agent_id ? undefined : permissionEvent(payload, callOf(payload));
    case "Notification": {
      const tool = /permission to use (.+)/.exec(textAt(payload, "message") ?? "")?.[1];
      const isDialog = payload.notification_type === "permission_prompt";
      return isDialog ? { type: "blocked", message: awaitingApproval(tool), reminder: true } : undefined;
    }
    case "Stop": {
      const answer = textAt(payload, "last_assistant_message");
      return { type: "stop", message: "", answer, canContinue: payload.stop_hook_active !== true };
    }
    case "StopFailure": {
      const cause = plainCause(textAt(payload, "error_details") ?? textAt(payload, "error") ?? "unknown");
      return { type: "stop", ...failedWith(cause, payload.error === "rate_limit"), canContinue: false };
    }
    case "SessionEnd":
      return payload.reason === "clear" ? undefined : { type: "end" };
  }
}

// A subagent's result starts a turn with no event, so only the transcript tells whether the agent has had it. That is
// synced to disk line by line, and may lag without limit. The screen check then ends the wait for the last result.
function subagentNews(payload: Payload): SubagentNews | undefined {
  const tasks = payload.background_tasks;
  if (payload.hook_event_name !== "Stop" || !Array.isArray(tasks)) return undefined;
  const idsOf = (some: unknown[]): string[] => some.flatMap((task) => textAt(task, "id") ?? []);
  const running = idsOf(tasks.filter((task) => textAt(task, "status") === "running"));
  const told = tasks.length > 0 ? lastLinesWith(textAt(payload, "transcript_path") ?? "", "<task-id>").join() : "";
  return { running, read: idsOf(tasks).filter((id) => told.includes(`<task-id>${id}</task-id>`)) };
}
