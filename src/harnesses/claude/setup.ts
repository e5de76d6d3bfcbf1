import { listEntries } from "../list_entries.ts";
import type { FileEdit, HarnessSetup, JsonEdits, SetupTools } from "../setup.ts";
import { DIALOG_NOTIFICATIONS } from "./events.ts";
import { mcpServer } from "./mcp.ts";

/** How `muxbus setup` configures Claude Code. */
export const SETUP: HarnessSetup = {
  directory: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
  jsonExtras: ["byte order mark"],
  runsHooksInSh: true,
  samplePrompt: { hook_event_name: "UserPromptSubmit", session_id: "doctor", prompt: "hello" },
  hooks: ({ commandHooks }) =>
    commandHooks({
      file: "settings.json",
      timeout: 10,
      events: {
        SessionStart: {},
        UserPromptSubmit: {},
        PreToolUse: {},
        PostToolUse: {},
        PostToolUseFailure: {},
        PermissionRequest: {},
        Notification: { matcher: DIALOG_NOTIFICATIONS.join("|") },
        Stop: {},
        StopFailure: {},
        SessionEnd: { timeout: 5 },
      },
      offSwitch: { path: ["disableAllHooks"], value: true },
    }),
  allowList: (tools) => [allowList(tools)],
  mcp: mcpServer,
  sandbox,
  skills: "skills",
  steps: ["restart Claude Code; it runs hooks only in a folder that you have trusted"],
};

function allowList({ allowedCommands, retiredCommands, jsonFile }: SetupTools): FileEdit {
  const ruleFor = (command: string): string => `Bash(${command}:*)`;
  const rules = listEntries(["permissions", "allow"], allowedCommands.map(ruleFor), retiredCommands.map(ruleFor));
  return jsonFile("allow-list", "settings.json", rules);
}

/**
 * The allowed commands run outside the sandbox, where they reach tmux. `thread with` stays inside, and needs the state
 * directory. Both are set though the sandbox is off, since any project's settings can turn it on.
 */
function sandbox({ busCommands, retiredCommands, stateDir, earlierStateDirs, jsonFile }: SetupTools): FileEdit {
  const patternFor = (command: string): string => `${command}:*`;
  const excluded = listEntries(
    ["sandbox", "excludedCommands"],
    busCommands.map(patternFor),
    retiredCommands.map(patternFor),
  );
  const writable = (folders: string[]): JsonEdits => listEntries(["sandbox", "filesystem", "allowWrite"], folders, []);
  return jsonFile("sandbox", "settings.json", {
    add: (json) => writable([stateDir()]).add(excluded.add(json)),
    retire: excluded.retire,
    remove: (json, original) =>
      excluded.remove(writable([stateDir(), ...earlierStateDirs]).remove(json, original), original),
  });
}
