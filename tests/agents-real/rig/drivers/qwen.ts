import { CACHE, type Driver, DUMMY_KEY } from "../driver.ts";
import { anthropic } from "../wires/anthropic.ts";

// After the first shell command, Node optimises the shell parser's WebAssembly, and does not exit before that is done.
const NODE_OPTIONS = "--import=data:text/javascript,(await(import('node:v8'))).setFlagsFromString('--liftoff-only')";

/** Qwen Code. It edits, or writes over, only a file that it has read in the same conversation. */
export const qwen: Driver = {
  name: "qwen",
  wire: anthropic,
  configDir: ".qwen",
  files: ({ trusted }) => ({
    ".qwen/settings.json": {
      $version: 4,
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "anthropic" }, folderTrust: { enabled: !trusted } },
      model: { name: "mock" },
      // By default a model judges each call, and another looks for things to remember after each turn.
      tools: { approvalMode: "default", useRipgrep: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      permissions: { allow: ["Agent"] },
    },
  }),
  env: ({ url }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    EDITOR: "vi",
    NODE_COMPILE_CACHE: CACHE,
    NODE_OPTIONS,
  }),
  args: [],
  unattended: { args: ["--approval-mode", "yolo"] },
  prompted: (prompt) => [...qwen.unattended.args, "-i", prompt],
  oneTurn: ["-p"],
  asksBeforeHook: true,
  mergesPrompts: true,
  hidesStream: true,
  takesEveryEnter: true,
  lacks: {
    "dialogs of background subagents": "it refuses their requests unasked",
    "context before a tool": "it takes no context before a tool",
    "suspension": "Ctrl-Z undoes an edit in its input box",
  },
  atLimit: { state: "working", namesTime: false },
  settingsFile: "settings.json",
  picker: { command: "/model", shows: /select model/i },
  server: (name, server) => ({ ".qwen/settings.json": { mcpServers: { [name]: { ...server, trust: true } } } }),
  ready: /Type your message/,
  interrupt: ["Escape"],
  isAside: (messages) => messages.slice(-2).some(({ text }) => text.includes("Reply with ONLY the suggestion")),
  tools: {
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    shellIn: (directory, command) => ({ name: "run_shell_command", input: { command, directory } }),
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({ name: "edit", input: { file_path, old_string, new_string } }),
    ask: (question, options) => ({
      name: "ask_user_question",
      input: { questions: [{ question, header: "Choice", options, multiSelect: false }] },
    }),
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    delegate: (task, run_in_background) => ({
      name: "agent",
      input: { description: "Help out", prompt: `do ${task}`, subagent_type: "general-purpose", run_in_background },
    }),
  },
};
