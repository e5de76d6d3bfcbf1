import { CACHE, type Driver, DUMMY_KEY } from "../driver.ts";
import { gemini as wire } from "../wires/gemini.ts";

/** Gemini CLI. */
export const gemini: Driver = {
  name: "gemini",
  wire,
  configDir: ".gemini",
  files: ({ cwd, trusted }) => ({
    ".gemini/settings.json": {
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      // With no model named, it first asks another model to pick one.
      model: { name: "gemini-2.5-pro" },
    },
    ".gemini/trustedFolders.json": trusted ? { [cwd]: "TRUST_FOLDER" } : {},
  }),
  env: ({ url }) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: DUMMY_KEY,
    EDITOR: "vi",
    NODE_COMPILE_CACHE: CACHE,
  }),
  args: [],
  unattended: { args: ["--approval-mode", "yolo"] },
  prompted: (prompt) => [...gemini.unattended.args, "--skip-trust", "-i", prompt],
  oneTurn: ["-p"],
  lacks: {
    "background subagents": "its subagents run only inside a tool call",
    "context before a tool": "it takes no context before a tool",
  },
  // It asks whether to keep trying.
  atLimit: { state: "blocked", namesTime: true },
  settingsFile: "settings.json",
  picker: { command: "/model", shows: /select model/i },
  server: (name, server) => ({ ".gemini/settings.json": { mcpServers: { [name]: { ...server, trust: true } } } }),
  ready: /Type your message/,
  interrupt: ["Escape"],
  tools: {
    shellIn: (dir_path, command) => ({ name: "run_shell_command", input: { command, dir_path } }),
    mcp: (server, tool, input) => ({ name: `mcp_${server}_${tool}`, input }),
    delegate: (task) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt: `do ${task}` } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({
      name: "replace",
      input: { file_path, old_string, new_string, instruction: "Replace the line" },
    }),
    ask: (question, options) => ({
      name: "ask_user",
      input: { questions: [{ question, header: "Choice", type: "choice", options }] },
    }),
  },
};

/** Merges `changes` into the sections of the settings in `configDir`. */
export async function changeSettings(configDir: string, changes: Record<string, object>): Promise<void> {
  const path = `${configDir}/settings.json`;
  const settings = JSON.parse(await Deno.readTextFile(path));
  for (const [section, values] of Object.entries(changes)) settings[section] = { ...settings[section], ...values };
  await Deno.writeTextFile(path, JSON.stringify(settings, null, 2));
}
