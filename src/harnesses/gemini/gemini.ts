import type { AgentEvent, Harness, Payload } from "../harness.ts";
import { blockedEvent, commandHookEvent, contextOutput, startEvent, textAt } from "../payload.ts";
import { readScreen } from "./screen.ts";
import { editedFile } from "./edited_file.ts";

const EDIT_TOOLS = ["write_file", "replace"];

/** Gemini CLI. */
export const GEMINI: Harness = {
  kind: "gemini",
  variables: { pid: [], session: [], marks: ["GEMINI_CLI"], sandbox: ["SANDBOX"], byNearestProgram: true },
  readScreen,
  resume: (session) => ["gemini", "--resume", session],
  launchers: /^node$/,
  readyWhen: "reported",
  parse: (payload) => commandHookEvent(payload, eventOf(payload)),
  editedFile,
  format: ({ type, text }, payload) =>
    type === "context" ? contextOutput(text, payload) : { decision: "deny", reason: text },
  stopsBeforeQueue: true,
  silentStop: { state: "idle", message: "interrupted" },
  wiring: {
    directory: { variable: "GEMINI_CLI_HOME", below: ".gemini", usual: ".gemini" },
    hooks: {
      file: "settings.json",
      timeout: 10_000,
      name: "muxbus",
      events: {
        SessionStart: {},
        BeforeAgent: {},
        BeforeTool: {},
        AfterTool: {},
        Notification: {},
        AfterAgent: {},
        SessionEnd: {},
      },
      offSwitch: { path: ["hooksConfig", "enabled"], value: false },
    },
    allow: { form: "policy", folder: "policies" },
    skills: "skills",
    steps: ["restart Gemini CLI; it runs hooks only in a folder that you have trusted"],
  },
};

function eventOf(payload: Payload): AgentEvent | undefined {
  const tool = textAt(payload, "tool_name") ?? "";
  const delegates = tool === "invoke_agent";
  switch (payload.hook_event_name) {
    case "SessionStart":
      return startEvent(payload);
    case "BeforeAgent":
      return { type: "prompt", text: textAt(payload, "prompt") ?? "", typed: true };
    case "BeforeTool": {
      const path = EDIT_TOOLS.includes(tool) ? textAt(payload, "tool_input", "file_path") : undefined;
      return { type: "tool", edits: path ? [path] : [], shell: tool === "run_shell_command", delegates };
    }
    case "AfterTool":
      // Nothing follows a cancelled command, not even the end of the turn.
      return textAt(payload, "tool_response", "returnDisplay") === "Command cancelled by user."
        ? { type: "interrupt" }
        : { type: "toolDone", delegates };
    case "Notification":
      return payload.notification_type === "ToolPermission" ? blockedEvent(payload) : undefined;
    case "AfterAgent": {
      const failed = payload.prompt_response === "[no response text]";
      const message = failed ? "error: the turn ended with no reply" : "";
      return { type: "stop", message, canContinue: !failed && payload.stop_hook_active !== true };
    }
    case "SessionEnd":
      return payload.reason === "clear" ? undefined : { type: "end", exit: payload.reason === "exit" };
  }
}
