import { type Driver, DUMMY_KEY } from "../driver.ts";
import type { ToolCall } from "../wire.ts";
import { responses } from "../wires/responses.ts";

/** A call of a tool from a script, which is how its default model reaches the shell and the files. */
export function scripted(tool: string, input: unknown): ToolCall {
  return { name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

function patch(...lines: string[]): ToolCall {
  return scripted("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"));
}

function marked(mark: string, text: string): string[] {
  return text.replace(/\n$/, "").split("\n").map((line) => mark + line);
}

/** Codex, in its default sandbox. It asks only for a command with `escalate`, or an edit in `.git`. */
export const codex: Driver = {
  name: "codex",
  wire: responses,
  configDir: ".codex",
  files: ({ url, cwd, trusted }) => ({
    ".codex/config.toml": `model_provider = "mock"
check_for_update_on_startup = false

# A real state directory is not under /tmp, so the test's must not be writable for being there.
[sandbox_workspace_write]
exclude_slash_tmp = true

[model_providers.mock]
name = "Mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
${trusted ? `\n[projects.${JSON.stringify(cwd)}]\ntrust_level = "trusted"\n` : ""}`,
  }),
  env: () => ({ MOCK_API_KEY: DUMMY_KEY, EDITOR: "vi" }),
  // The shared server would outlive the pane.
  args: ["--no-daemon"],
  // Its sandbox keeps `.git` read-only.
  unattended: { args: ["--no-daemon", "--sandbox", "danger-full-access", "--ask-for-approval", "never"] },
  prompted: (prompt) => [...codex.unattended.args, prompt],
  oneTurn: ["exec", "--skip-git-repo-check"],
  review: { shows: "Hooks need review", option: /^Trust all/, flag: "--dangerously-bypass-hook-trust" },
  silentAtStart: true,
  // It drops the request that is under way.
  mergesPrompts: true,
  atLimit: { state: "done", namesTime: true },
  settingsFile: "hooks.json",
  picker: { command: "/model", shows: /select model/i },
  server: (name, { command, args }) => ({
    ".codex/config.toml": `
[mcp_servers.${name}]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
default_tools_approval_mode = "approve"
`,
  }),
  ready: /^[›»] [^]*\w · \//m,
  interrupt: ["Escape"],
  isAside: (messages) => messages.some(({ text }) => text.startsWith("Generate a concise, single-line task title")),
  tools: {
    shellIn: (workdir, cmd) => scripted("exec_command", { cmd, workdir }),
    mcp: (server, tool, input) => scripted(`mcp__${server.replace("-", "_")}__${tool}`, input),
    // Its subagents always run in the background.
    delegate: (task) => ({
      name: "spawn_agent",
      namespace: "collaboration",
      input: { message: `do ${task}`, task_name: task, fork_turns: "none" },
    }),
    shell: (cmd, escalate) =>
      scripted("exec_command", {
        cmd,
        ...(escalate ? { sandbox_permissions: "require_escalated", justification: "Run it?" } : {}),
      }),
    read: (path) => scripted("exec_command", { cmd: `sed -n '1,200p' ${path}` }),
    write: (path, content) => patch(`*** Add File: ${path}`, ...marked("+", content)),
    edit: (path, from, to) => patch(`*** Update File: ${path}`, "@@", ...marked("-", from), ...marked("+", to)),
    // The turn goes on while this question is open.
    ask: (title, options) => ({
      name: "request_user_input_async",
      input: { questions: [{ title, options: options.map(({ label }) => label) }] },
    }),
  },
};
