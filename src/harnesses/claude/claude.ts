import { counted } from "../../platform/text.ts";
import type { AgentEvent, Harness, Payload } from "../harness.ts";
import { blockedEvent, commandHookEvent, contextOutput, denialOutput, startEvent, textAt } from "../payload.ts";
import { BACKGROUND_HOST } from "./host.ts";
import { readScreen } from "./screen.ts";
import { isTaskNotification, subagentNews } from "./subagents.ts";

const EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
const DIALOGS = ["permission_prompt", "elicitation_dialog"];

/** Claude Code. */
export const CLAUDE: Harness = {
  kind: "claude",
  variables: {
    pid: ["CLAUDE_PID"],
    pidOutranksPane: true,
    session: ["CLAUDE_CODE_SESSION_ID"],
    marks: ["CLAUDECODE"],
    sandbox: ["SANDBOX_RUNTIME"],
    prefix: "CLAUDE_",
  },
  readScreen,
  resume: (session) => ["claude", "--resume", session],
  parse(payload): ReturnType<Harness["parse"]> {
    const event = commandHookEvent(payload, eventOf(payload));
    return event && { ...event, turn: textAt(payload, "prompt_id"), subagents: subagentNews(payload) };
  },
  // Context on Stop continues the turn. So does a block, but that shows as a failure and reaches the model twice.
  format: ({ type, text }, payload) => type === "deny" ? denialOutput(text) : contextOutput(text, payload),
  // Its own installer names the program after its version.
  launchers: /^\d+\.\d+\.\d+$/,
  silentStop: { state: "idle", message: "interrupted" },
  backgroundHost: BACKGROUND_HOST,
  wiring: {
    directory: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
    hooks: {
      file: "settings.json",
      timeout: 10,
      events: {
        SessionStart: {},
        UserPromptSubmit: {},
        PreToolUse: {},
        PostToolUse: {},
        PostToolUseFailure: {},
        PermissionRequest: {},
        Notification: { matcher: DIALOGS.join("|") },
        Stop: {},
        StopFailure: {},
        SessionEnd: { timeout: 5 },
      },
      offSwitch: { path: ["disableAllHooks"], value: true },
    },
    allow: { form: "bash-list", file: "settings.json" },
    skills: "skills",
    steps: ["restart Claude Code; it runs hooks only in a folder that you have trusted"],
  },
};

function eventOf(payload: Payload): AgentEvent | undefined {
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "UserPromptSubmit": {
      const text = textAt(payload, "prompt") ?? "";
      return { type: "prompt", text, typed: !isTaskNotification(text) };
    }
    case "PreToolUse": {
      const tool = textAt(payload, "tool_name") ?? "";
      const path = textAt(payload, "tool_input", "file_path") ?? textAt(payload, "tool_input", "notebook_path");
      return { type: "tool", edits: path && EDIT_TOOLS.includes(tool) ? [path] : [], shell: tool === "Bash" };
    }
    case "PostToolUse":
    case "PostToolUseFailure":
    case "PostToolBatch":
      return { type: "toolDone" };
    case "PermissionRequest":
      return blockedEvent(payload);
    case "Notification": {
      // Older releases name no type, and leave the choice to the hook's matcher.
      const type = textAt(payload, "notification_type");
      return type === undefined || DIALOGS.includes(type)
        ? blockedEvent(payload, type === "permission_prompt")
        : undefined;
    }
    case "Stop": {
      const tasks = Array.isArray(payload.background_tasks) ? payload.background_tasks.length : 0;
      const message = tasks > 0 ? `${counted(tasks, "background task")} still running` : "";
      return { type: "stop", message, canContinue: payload.stop_hook_active !== true };
    }
    case "StopFailure": {
      const cause = textAt(payload, "last_assistant_message") ?? textAt(payload, "error") ?? "unknown";
      return { type: "stop", message: `error: ${cause}`, canContinue: false };
    }
    case "SessionEnd":
      // After these two the program lives on, and starts another session.
      return payload.reason === "clear" || payload.reason === "resume" ? undefined : { type: "end" };
  }
}
