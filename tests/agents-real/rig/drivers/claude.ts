import { type Driver, DUMMY_KEY } from "../driver.ts";
import { anthropic } from "../wires/anthropic.ts";

/** Claude Code. It edits, or writes over, only a file that it has read in the same conversation. */
export const claude: Driver = {
  name: "claude",
  wire: anthropic,
  configDir: ".claude",
  files: ({ cwd, trusted }) => ({
    ".claude.json": {
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
      projects: { [cwd]: { hasTrustDialogAccepted: trusted } },
    },
  }),
  env: ({ url, home }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: "true",
    // A script, so that a test can choose the editor once the program runs.
    EDITOR: `sh ${home}/.claude/editor.sh`,
  }),
  args: ["--permission-mode", "default"],
  unattended: { args: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"] },
  prompted: (prompt) => [prompt, ...claude.unattended.args],
  oneTurn: ["-p"],
  // With an API key, it names no time.
  atLimit: { state: "done", namesTime: false },
  settingsFile: "settings.json",
  picker: { command: "/model", shows: /select model/i },
  server: (name, server) => ({
    ".claude.json": { mcpServers: { [name]: server } },
    ".claude/settings.json": { permissions: { allow: [`mcp__${name}`] } },
  }),
  ready: /^─+\n❯/m,
  interrupt: ["Escape"],
  isAside: (messages) => messages.slice(-2).some(({ text }) => text.includes("[SUGGESTION MODE")),
  tools: {
    mcp: (server, tool, input) => ({ name: `mcp__${server}__${tool}`, input }),
    delegate: (task, run_in_background) => ({
      name: "Agent",
      input: { description: "Help out", prompt: `do ${task}`, subagent_type: "general-purpose", run_in_background },
    }),
    shell: (command) => ({ name: "Bash", input: { command, description: "Run a command" } }),
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({ name: "Edit", input: { file_path, old_string, new_string } }),
    ask: (question, options) => ({
      name: "AskUserQuestion",
      input: { questions: [{ question, header: "Choice", options, multiSelect: false }] },
    }),
  },
};
