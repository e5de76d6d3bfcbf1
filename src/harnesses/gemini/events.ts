import { blockedEvent, commandHookEvent, startEvent } from "../command_hooks.ts";
import type { AgentEvent, HookEvent, Payload } from "../harness.ts";
import { textAt } from "../payload.ts";
import { awaitingAnswer, awaitingApproval, questionsIn, shortPath } from "../wants.ts";
import { callOf, hasFailed } from "./tools.ts";
import { turnEndOf } from "./turn_end.ts";

// Only with `-p` is the context from SessionStart put before the prompt. An error then ends the program with no AfterAgent.
const PRIMER = /^<hook_context>[^]*?<\/hook_context>\s*/;

/** What the input of one of Gemini CLI's hooks means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  return commandHookEvent(payload, eventOf(payload));
}

function eventOf(payload: Payload): AgentEvent | undefined {
  const tool = textAt(payload, "tool_name") ?? "";
  const delegates = tool === "invoke_agent";
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "BeforeAgent": {
      const prompt = textAt(payload, "prompt") ?? "";
      return {
        type: "prompt",
        text: prompt.replace(PRIMER, ""),
        typed: true,
        ...(PRIMER.test(prompt) && { final: true }),
      };
    }
    case "BeforeTool":
      return {
        type: "tool",
        call: callOf(payload),
        shell: tool === "run_shell_command",
        delegates,
        question: questionsIn(payload.tool_input),
      };
    case "AfterTool":
      // Nothing follows a cancelled command, not even the end of the turn.
      return textAt(payload, "tool_response", "returnDisplay") === "Command cancelled by user."
        ? { type: "interrupt" }
        : { type: "toolDone", call: callOf(payload), failed: hasFailed(payload), delegates };
    case "Notification":
      return payload.notification_type === "ToolPermission" ? dialogEvent(payload) : undefined;
    case "AfterAgent": {
      const end = turnEndOf(payload);
      return { type: "stop", ...end, canContinue: !end.failure && payload.stop_hook_active !== true };
    }
    case "SessionEnd":
      return payload.reason === "clear" ? undefined : { type: "end", exit: payload.reason === "exit", awaited: true };
  }
}

function dialogEvent(payload: Payload): AgentEvent {
  const detail = (name: string): string | undefined => textAt(payload, "details", name);
  if (detail("type") === "ask_user") return { type: "blocked", message: awaitingAnswer(undefined), asks: true };
  const path = detail("filePath");
  const wanted = detail("command") ?? (path && `edit ${shortPath(path, textAt(payload, "cwd"))}`) ??
    detail("toolDisplayName") ?? detail("title");
  return wanted ? { type: "blocked", message: awaitingApproval(wanted) } : blockedEvent(payload);
}
