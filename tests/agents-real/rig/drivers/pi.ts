import { relative } from "node:path";
import { CACHE, type Driver, DUMMY_KEY } from "../driver.ts";
import { anthropic } from "../wires/anthropic.ts";

const NO_SUBAGENTS = "it has no subagents";

/** pi, with no extension but ours. */
export const pi: Driver = {
  name: "pi",
  wire: anthropic,
  configDir: ".pi/agent",
  files: ({ url, home, cwd, trusted }) => ({
    ".pi/agent/models.json": {
      providers: { mock: { baseUrl: url, api: "anthropic-messages", apiKey: DUMMY_KEY, models: [{ id: "mock" }] } },
    },
    ".pi/agent/settings.json": { defaultProvider: "mock", defaultModel: "mock", quietStartup: true },
    // It asks for trust only where a project has settings of its own.
    ...trusted ? {} : { [relative(home, `${cwd}/.pi/settings.json`)]: {} },
  }),
  env: () => ({ PI_OFFLINE: "1", EDITOR: "vi", NODE_COMPILE_CACHE: CACHE }),
  args: [],
  unattended: { args: [] },
  prompted: (prompt) => ["--thinking", "off", prompt],
  oneTurn: ["-p"],
  lacks: {
    "approval dialogs": "it asks before no tool",
    "questions": "it has no tool that asks",
    "subagents": NO_SUBAGENTS,
    "background subagents": NO_SUBAGENTS,
    "context before a tool": "it takes no context before a tool",
  },
  atLimit: { state: "done", namesTime: true },
  picker: { command: "/model", shows: /Model Name:/ },
  server: (name, server) => ({ ".pi/agent/mcp.json": { mcpServers: { [name]: { ...server, exposure: "direct" } } } }),
  ready: /%\/128k/,
  interrupt: ["Escape"],
  tools: {
    shell: (command) => ({ name: "bash", input: { command } }),
    read: (path) => ({ name: "read", input: { path } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    edit: (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } }),
    mcp: (server, tool, input) => ({ name: `mcp__${server.replace("-", "_")}__${tool}`, input }),
  },
};
