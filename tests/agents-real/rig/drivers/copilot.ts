import { CACHE, type Driver, DUMMY_KEY } from "../driver.ts";
import { anthropic } from "../wires/anthropic.ts";

/** GitHub Copilot CLI, offline and with a provider of its own. */
export const copilot: Driver = {
  name: "copilot",
  wire: anthropic,
  configDir: ".copilot",
  files: ({ cwd, trusted }) => ({
    ".copilot/config.json": { appTipShown: true, trustedFolders: trusted ? [cwd] : [] },
    ".copilot/settings.json": { banner: "never", showTipsOnStartup: false },
  }),
  env: ({ url }) => ({
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_TYPE: "anthropic",
    COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
    COPILOT_MODEL: "claude-sonnet-4.5",
    COPILOT_OFFLINE: "true",
    COPILOT_PKG_CACHE_HOME: `${CACHE}/copilot`,
    EDITOR: "vi",
  }),
  args: [],
  unattended: { args: ["--allow-all"] },
  prompted: (prompt) => [...copilot.unattended.args, "-i", prompt],
  oneTurn: ["-p"],
  silentAtStart: true,
  lacks: { "a tool that overwrites": "its own tool makes only new files" },
  atLimit: { state: "done", namesTime: false },
  settingsFile: "settings.json",
  picker: { command: "/model", shows: /Search models/ },
  // Only a flag, such as that of `unattended`, lets it call the tools unasked.
  server: (name, server) => ({ ".copilot/mcp-config.json": { mcpServers: { [name]: server } } }),
  ready: /^❯\s*\n─+\n (?!. Loading)\S/m,
  // Esc takes two presses, which a busy machine reads as one key.
  interrupt: ["C-c"],
  tools: {
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    read: (path) => ({ name: "view", input: { path } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
    ask: (message, options) => ({
      name: "ask_user",
      input: {
        message,
        requestedSchema: { properties: { choice: { type: "string", enum: options.map(({ label }) => label) } } },
      },
    }),
    mcp: (server, tool, input) => ({ name: `${server}-${tool}`, input }),
    delegate: (name, background) => ({
      name: "task",
      input: {
        name,
        description: "Help out",
        prompt: `do ${name}`,
        agent_type: "general-purpose",
        mode: background ? "background" : "sync",
      },
    }),
  },
};
