import { listEntries } from "../list_entries.ts";
import type { FileEdit, HarnessSetup, SetupTools } from "../setup.ts";

/** How `muxbus setup` configures Qwen Code. */
export const SETUP: HarnessSetup = {
  directory: { variable: "QWEN_HOME", usual: ".qwen" },
  jsonExtras: ["comment", "byte order mark"],
  samplePrompt: { hook_event_name: "UserPromptSubmit", session_id: "doctor", prompt: "hello" },
  hooks: ({ commandHooks }) =>
    commandHooks({
      file: "settings.json",
      timeout: 10,
      name: "muxbus",
      events: {
        SessionStart: {},
        UserPromptSubmit: {},
        PreToolUse: {},
        PostToolUse: {},
        PostToolUseFailure: {},
        PermissionRequest: {},
        Notification: { matcher: "permission_prompt" },
        Stop: {},
        StopFailure: {},
        SessionEnd: {},
      },
      offSwitch: { path: ["disableAllHooks"], value: true },
    }),
  allowList: (tools) => [allowList(tools)],
  mcp: ({ mcp: { jsonEntry, command, args } }) => [
    jsonEntry("settings.json", ["mcpServers"], { command, args, trust: true }),
  ],
  skills: "skills",
  steps: ["restart Qwen Code"],
};

function allowList({ allowedCommands, retiredCommands, jsonFile }: SetupTools): FileEdit {
  const ruleFor = (command: string): string => `Bash(${command} *)`;
  const rules = listEntries(["permissions", "allow"], allowedCommands.map(ruleFor), retiredCommands.map(ruleFor));
  return jsonFile("allow-list", "settings.json", rules);
}
