import { counted } from "../../platform/text.ts";
import { blockedEvent, commandHookEvent, permissionEvent, startEvent } from "../command_hooks.ts";
import { failedWith } from "../failures.ts";
import type { AgentEvent, HookEvent, Payload } from "../harness.ts";
import { textAt } from "../payload.ts";
import { failureInLog } from "./log.ts";
import { isTaskNotification, subagentNews } from "./subagents.ts";
import { callOf } from "./tools.ts";

/** The types of notification that announce a dialog. */
export const DIALOG_NOTIFICATIONS: readonly string[] = ["permission_prompt", "elicitation_dialog"];

/** What the input of one of Claude Code's hooks means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const event = commandHookEvent(payload, eventOf(payload));
  const [turn, log] = [textAt(payload, "prompt_id"), textAt(payload, "transcript_path")];
  return event && { ...event, turn, log, subagents: subagentNews(payload) };
}

function eventOf(payload: Payload): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "UserPromptSubmit": {
      const text = textAt(payload, "prompt") ?? "";
      return { type: "prompt", text, typed: !isTaskNotification(text) };
    }
    case "PreToolUse":
      return { type: "tool", call: callOf(payload), shell: payload.tool_name === "Bash" };
    case "PostToolUse":
      return { type: "toolDone", call: callOf(payload) };
    case "PostToolUseFailure":
      // A command that failed may still have changed files.
      return { type: "toolDone", call: callOf(payload), failed: payload.tool_name !== "Bash" };
    case "PostToolBatch":
      return { type: "toolDone" };
    case "PermissionRequest":
      return permissionEvent(payload, callOf(payload));
    case "Notification": {
      // Older releases name no type, and leave the choice to the hook's matcher.
      const type = textAt(payload, "notification_type");
      return type === undefined || DIALOG_NOTIFICATIONS.includes(type)
        ? blockedEvent(payload, type === "permission_prompt")
        : undefined;
    }
    case "Stop": {
      const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks.length : 0;
      const message = tasks > 0 ? `${counted(tasks, "background task")} still running` : "";
      const answer = textAt(payload, "last_assistant_message");
      return { type: "stop", message, answer, canContinue: payload.stop_hook_active !== true };
    }
    case "StopFailure": {
      const cause = textAt(payload, "last_assistant_message") ?? textAt(payload, "error") ?? "unknown";
      return { type: "stop", ...failedWith(cause, payload.error === "rate_limit"), canContinue: false };
    }
    case "SessionEnd":
      // After these two the program lives on, and starts another session.
      if (payload.reason === "clear" || payload.reason === "resume") return undefined;
      return {
        type: "end",
        // `claude -p` may exit before its StopFailure has run.
        lastTurn: failureInLog(textAt(payload, "transcript_path") ?? ""),
        // A signal gives this reason, and so does the end of `claude -p`.
        unasked: payload.reason === "other",
      };
  }
}
