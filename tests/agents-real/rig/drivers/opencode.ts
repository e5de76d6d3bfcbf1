import { type Driver, DUMMY_KEY } from "../driver.ts";
import { anthropic } from "../wires/anthropic.ts";

/** opencode, which has no trust dialog. */
export const opencode: Driver = {
  name: "opencode",
  wire: anthropic,
  configDir: ".config/opencode",
  files: ({ url }) => ({
    ".config/opencode/opencode.json": {
      $schema: "https://opencode.ai/config.json",
      autoupdate: false,
      model: "anthropic/mock",
      small_model: "anthropic/mock",
      provider: {
        anthropic: { options: { baseURL: `${url}/v1`, apiKey: DUMMY_KEY }, models: { mock: { name: "Mock" } } },
      },
      permission: { bash: { "*": "ask" }, edit: "ask", webfetch: "ask" },
    },
    // A pending leader key would lapse in two seconds.
    ".config/opencode/tui.json": { leader_timeout: 600_000 },
  }),
  env: ({ home }) => ({
    // A view that opens an editor writes this script first.
    EDITOR: `sh ${home}/.config/opencode/editor.sh`,
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: "true",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // It installs its plugin types at start, and without this retries for minutes.
    npm_config_offline: "true",
  }),
  args: [],
  unattended: { args: [], env: { OPENCODE_PERMISSION: JSON.stringify({ bash: "allow", edit: "allow" }) } },
  prompted: (prompt) => ["--auto", "--prompt", prompt],
  oneTurn: ["run"],
  lacks: {
    "a trust dialog": "it has no dialog at start",
    "context before a tool": "it takes no context before a tool",
  },
  // It keeps trying unasked.
  atLimit: { state: "working", namesTime: true },
  settingsFile: "opencode.json",
  picker: { command: "/models", shows: /select model/i },
  server: (name, { command, args }) => ({
    ".config/opencode/opencode.json": { mcp: { [name]: { type: "local", command: [command, ...args] } } },
  }),
  ready: /┃.*Mock/,
  interrupt: ["Escape", "Escape"],
  tools: {
    shellIn: (workdir, command) => ({ name: "bash", input: { command, workdir, description: "Run a command" } }),
    mcp: (server, tool, input) => ({ name: `${server}_${tool}`, input }),
    delegate: (task, background) => ({
      name: "task",
      input: { description: "Help out", prompt: `do ${task}`, subagent_type: "general", background },
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    read: (filePath) => ({ name: "read", input: { filePath } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
    ask: (question, options) => ({ name: "question", input: { questions: [{ question, header: "Choice", options }] } }),
  },
};
