import type { FileEdit, HarnessSetup, SetupTools } from "../setup.ts";

// These are extended regular expressions for the JSON text of a request, in which a double quote is `\"`.
const FIELDS_BEFORE = String.raw`^\{("[A-Za-z]+":("[^"\\]*"|[0-9]+),)*`;
const ARGUMENTS = String.raw`( ([A-Za-z0-9_@%+=:,./ -]|'[^'"\\]*'|\\"[^"\\$` + "`" + String.raw`!]*\\")*)?`;

/** How `muxbus setup` configures Copilot CLI. */
export const SETUP: HarnessSetup = {
  directory: { variable: "COPILOT_HOME", usual: ".copilot" },
  jsonExtras: ["comment", "trailing comma", "byte order mark"],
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
        Notification: { matcher: "permission_prompt|elicitation_dialog" },
        ErrorOccurred: {},
        Stop: {},
        SessionEnd: {},
      },
      offSwitch: { path: ["disableAllHooks"], value: true },
    }),
  allowList(tools): FileEdit[] {
    const request = String.raw`"bash","toolInput":\{"command":"(${tools.allowedCommands.join("|")})${ARGUMENTS}"\}`;
    return [allowingHook("allow-list", "hooks/muxbus-allow.json", request, tools)];
  },
  mcp(tools): FileEdit[] {
    const { jsonEntry, name, command, args } = tools.mcp;
    return [
      jsonEntry("mcp-config.json", ["mcpServers"], { type: "local", command, args, tools: ["*"] }),
      allowingHook("MCP allow-list", "hooks/muxbus-allow-mcp.json", `"${name}/[a-z_]+"`, tools),
    ];
  },
  skills: "skills",
  steps: ["restart Copilot CLI"],
};

/**
 * A hook that grants the requests whose text, from the tool's name on, matches `request`. Copilot CLI keeps its own
 * approvals by repository, and has no list that holds everywhere.
 */
function allowingHook(name: string, file: string, request: string, { mark, ownFile }: SetupTools): FileEdit {
  const pattern = `${FIELDS_BEFORE}"toolName":${request}`.replaceAll("'", String.raw`'\''`);
  const bash = `LC_ALL=C grep -Eq '${pattern}' && echo '{"behavior":"allow"}'; exit 0`;
  const content = { description: mark, version: 1, hooks: { permissionRequest: [{ type: "command", bash }] } };
  return ownFile(name, file, `${JSON.stringify(content, null, 2)}\n`);
}
