import { valueAt } from "../payload.ts";
import type { FileEdit, HarnessSetup, SetupTools } from "../setup.ts";
import { mcpServer } from "./mcp.ts";
import { sandbox } from "./sandbox.ts";

/** How `muxbus setup` configures Codex. */
export const SETUP: HarnessSetup = {
  directory: { variable: "CODEX_HOME", usual: ".codex" },
  jsonExtras: [],
  samplePrompt: { hook_event_name: "UserPromptSubmit", session_id: "doctor", prompt: "hello" },
  hooks: ({ commandHooks }) =>
    commandHooks({
      file: "hooks.json",
      timeout: 10,
      events: {
        SessionStart: {},
        UserPromptSubmit: {},
        PreToolUse: {},
        PostToolUse: {},
        PermissionRequest: {},
        Stop: {},
        SubagentStart: {},
        SubagentStop: {},
        Interrupt: { timeout: 3 },
        SessionEnd: { timeout: 3 },
      },
    }),
  allowList: (tools) => [prefixRules(tools)],
  sandbox: (tools) => withHookSwitch(sandbox(tools), tools),
  mcp: mcpServer,
  // Not ~/.agents/skills, where Gemini CLI and opencode would find a second copy of their own.
  skills: "skills",
  steps: [
    "restart Codex and trust the hooks when it asks, or type /hooks and approve each; none runs until you do",
    "start it as `codex --no-daemon`, so that its hooks run in its own pane",
  ],
};

/** Adds to an edit of config.toml the advice on that file's switch for all hooks, which has had two names. */
function withHookSwitch(edit: FileEdit, { toml }: SetupTools): FileEdit {
  return {
    ...edit,
    advice: (text) => [
      ...edit.advice?.(text) ?? [],
      ...["hooks", "codex_hooks"].filter((name) => valueAt(toml.parse(text), "features", name) === false)
        .map((name) => `no hook runs until you remove "features.${name}" from ${edit.file}`),
    ],
  };
}

function prefixRules({ allowedCommands, mark, ownFile }: SetupTools): FileEdit {
  const rule = (command: string): string =>
    `prefix_rule(pattern=${JSON.stringify(command.split(" "))}, decision="allow")\n`;
  return ownFile("allow-list", "rules/muxbus.rules", `# ${mark}\n${allowedCommands.map(rule).join("")}`);
}
