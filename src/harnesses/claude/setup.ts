import type { FileEdit, HarnessSetup, JsonDocument, SetupTools } from "../setup.ts";
import { DIALOG_NOTIFICATIONS } from "./events.ts";
import { mcpServer } from "./mcp.ts";

/** How `muxbus setup` configures Claude Code. */
export const SETUP: HarnessSetup = {
  directory: { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" },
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
  skills: "skills",
  steps: ["restart Claude Code; it runs hooks only in a folder that you have trusted"],
};

function allowList({ allowedCommands, retiredCommands, jsonFile }: SetupTools): FileEdit {
  const path = ["permissions", "allow"];
  const ruleFor = (command: string): string => `Bash(${command}:*)`;
  const rules = allowedCommands.map(ruleFor);
  const takeOut = (ours: string[], start: JsonDocument, original: JsonDocument): JsonDocument => {
    const added = ours.filter((rule) => !original.list(path).includes(rule));
    return start.list(path).reduceRight<JsonDocument>(
      (json, rule, index) => added.includes(String(rule)) ? json.takeOut([...path, index], original) : json,
      start,
    );
  };
  return jsonFile("allow-list", "settings.json", {
    add(start): JsonDocument {
      const present = start.list(path).map((rule) => String(rule).replace(/ \*\)$/, ":*)"));
      return rules.filter((rule) => !present.includes(rule)).reduce((json, rule) => json.append(path, rule), start);
    },
    retire: (start, original) => takeOut(retiredCommands.map(ruleFor), start, original),
    remove: (start, original) => takeOut(rules, start, original),
  });
}
