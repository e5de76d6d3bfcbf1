import type { FileEdit, HarnessSetup, SetupTools } from "../setup.ts";

/** How `muxbus setup` configures Gemini CLI. */
export const SETUP: HarnessSetup = {
  directory: { variable: "GEMINI_CLI_HOME", below: ".gemini", usual: ".gemini" },
  jsonExtras: ["comment"],
  samplePrompt: { hook_event_name: "BeforeAgent", session_id: "doctor", prompt: "hello" },
  hooks: ({ commandHooks }) =>
    commandHooks({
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
      offList: ["hooksConfig", "disabled"],
    }),
  allowList: (tools) => [policy(tools)],
  mcp: ({ mcp: { jsonEntry, command, args } }) => [
    jsonEntry("settings.json", ["mcpServers"], { command, args, trust: true }),
  ],
  skills: "skills",
  steps: ["restart Gemini CLI; it runs hooks only in a folder that you have trusted"],
};

// The priority is low, so that any rule of the user's comes first.
function policy({ allowedCommands, mark, ownFile }: SetupTools): FileEdit {
  const content = `# ${mark}
[[rule]]
toolName = "run_shell_command"
decision = "allow"
priority = 1
commandPrefix = ${JSON.stringify(allowedCommands, null, 2)}
`;
  return ownFile("allow-list", "policies/muxbus.toml", content);
}
