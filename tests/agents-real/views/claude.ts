// These open nothing: Ctrl with B, E, L, T or ], Alt with J, O or T, Shift-Up, Page Up, /agents, /cd, /context, /copy,
// /ide, /list-agents, /output-style, /rename and /tui, and /mcp while there is no server. /bug and /feedback are turned
// off without a network. /stop ends in the list of sessions.
// /diff opens a side panel from 110 columns, and leaves the keyboard in the box.
// Not tried: /background, /clear, /color, /compact, /focus, /keybindings, /logout, /plan, /radio, /recap,
// /reload-plugins, /stickers, /subtask, /terminal-setup, and the skills, which start a turn.
import type { Agent } from "../rig/agent.ts";
import type { Hold } from "../rig/model.ts";
import type { View } from "../rig/view.ts";
import { until } from "../rig/until.ts";

/** Commands that open a panel in place of the box, and what each shows. */
const PANELS: Record<string, string> = {
  "add-dir": "Directory path",
  "auto-mode-setup": "Also scan shell history",
  "autocompact": "Auto-compact window",
  "changelog": "type to search",
  "effort": "Smarter",
  "fast": "High-speed mode",
  "goal": "No goal set",
  "help": "For more help",
  "hooks": "This menu is read-only",
  "mobile": "Get the Claude app",
  "permissions": "Add a new rule",
  "plugin": "Marketplaces",
  "powerup": "Talk to your codebase",
  "resume": "Resume session",
  "rewind": "Restore the code",
  "sandbox": "esc to close",
  "scroll-speed": "Scroll to feel it",
  "skills": "esc to close",
  "status": "Version:",
  "tasks": "No tasks currently running",
  "theme": "Syntax theme",
  "usage": "Total duration",
  "workflows": "No dynamic workflows",
};

/** Commands that open a list of options. */
const PICKERS: Record<string, string> = {
  export: "Save to file",
  login: "Select login method",
  memory: "User instructions",
};

function commands(table: Record<string, string>, reads: View["reads"]): View[] {
  return Object.entries(table).map(([name, shows]) => ({ name, open: `/${name}`, shows, reads }));
}

/** Presses each key, and waits for what it brings up. */
async function walk(agent: Agent, ...steps: [key: string, shows: string | RegExp][]): Promise<void> {
  for (const [key, shows] of steps) {
    await agent.press(key);
    await agent.shows(shows);
  }
}

async function useRenderer(agent: Agent, name: "classic" | "fullscreen"): Promise<void> {
  const isInUse = async () =>
    await agent.tmux.run("display-message", "-p", "-t", agent.pane, "#{alternate_on}") ===
      (name === "classic" ? "0" : "1");
  if (await isInUse()) return;
  await agent.prompt(`/tui ${name}`);
  await until(isInUse, `the ${name} renderer`);
  await agent.idle();
}

// Claude Code guards against a stray Left, and so does not act on every press.
async function listSessions(agent: Agent): Promise<void> {
  await until(async () => {
    await agent.press("Left");
    await agent.shows("space to reply", 15_000);
    return true;
  }, "the list of sessions");
}

function inClassic(open: (agent: Agent) => Promise<void>): View["open"] {
  return async (agent) => {
    await useRenderer(agent, "classic");
    await open(agent);
  };
}

async function edit(agent: Agent, command: string): Promise<void> {
  await Deno.writeTextFile(`${agent.configDir}/editor.sh`, `exec ${command} "$1"\n`);
  await agent.press("C-g");
}

const typeLine = (line: string) => (agent: Agent) => agent.tmux.type(agent.pane, line);

let subagent: Hold | undefined;

/** Leaves a subagent at work in the background, and the keyboard in the list below the box. */
async function selectSubagent(agent: Agent): Promise<void> {
  const input = { description: "look around", prompt: "look", run_in_background: true };
  agent.model.script({ call: { name: "Agent", input } });
  const holds = [agent.model.hold(), agent.model.hold()];
  await agent.prompt("delegate");
  // The two ask in either order.
  for (const hold of holds) {
    if ((await hold.reached()).tools.includes("AskUserQuestion")) hold.release();
    else subagent = hold;
  }
  await agent.idle();
  await walk(agent, ["Down", "❯ ● main"], ["Down", /^❯ ◯ .*look around/m]);
}

/** Every view that replaces or covers its input box. */
export const VIEWS: View[] = [
  ...commands(PANELS, "view"),
  ...commands(PICKERS, "menu"),
  { name: "config", open: "/config", shows: "Show tips", close: ["Escape", "Escape"], reads: "view" },
  { name: "side-question", open: "/btw why", shows: "f to fork", reads: "view" },
  { name: "model", open: ["M-p"], shows: "Select model", reads: "menu" },
  { name: "transcript", open: ["C-o"], shows: "Showing detailed transcript", reads: "view" },
  { name: "history", open: ["C-r"], shows: "Search prompts", reads: "view" },
  { name: "shortcuts", open: ["?"], shows: "! for shell mode", reads: "box" },
  { name: "commands", open: ["/"], shows: "Add a working directory", close: ["BSpace"], reads: "draft" },
  { name: "files", open: ["@"], shows: "(agent)", close: ["BSpace"], reads: "draft" },
  { name: "shell-mode", open: ["!"], shows: "! for shell mode", close: ["BSpace"], reads: "draft" },
  { name: "newline", open: ["C-j"], shows: /^❯\s*\n\s*\n─/m, close: ["BSpace"], reads: "draft" },
  { name: "editor", open: (agent) => edit(agent, "vi"), shows: /^~/m, close: typeLine(":q"), reads: "unknown" },
  {
    name: "line-editor",
    open: (agent) => edit(agent, "ed -p ed:"),
    shows: "ed:",
    close: typeLine("q"),
    reads: "unknown",
  },
  { name: "suspended", open: ["C-z"], shows: "Stopped", close: typeLine("fg"), reads: "unknown" },
  {
    name: "subagents",
    open: selectSubagent,
    shows: "enter to view",
    async close(agent) {
      await agent.press("Escape");
      subagent?.release();
      await agent.shows('"look around" finished');
    },
    reads: "view",
  },
  {
    name: "subagent",
    async open(agent) {
      await selectSubagent(agent);
      await walk(agent, ["Enter", "Message @"], ["Escape", "mode on"]);
    },
    shows: "Message @",
    async close(agent) {
      subagent?.release();
      await agent.shows(/^(?![^]*esc to stop)[^]*mode on/);
      await agent.press("Escape");
    },
    reads: "view",
  },
  { name: "classic-history", open: inClassic((agent) => agent.press("C-r")), shows: "search prompts:", reads: "view" },
  {
    name: "classic-commands",
    open: inClassic((agent) => agent.press("/")),
    shows: "Add a working directory",
    close: ["BSpace"],
    reads: "draft",
  },
  { name: "classic-panel", open: inClassic((agent) => agent.prompt("/effort")), shows: "Smarter", reads: "view" },
  { name: "classic-side", open: inClassic((agent) => agent.prompt("/btw why")), shows: "f to fork", reads: "view" },
  {
    name: "classic-transcript",
    open: inClassic((agent) => agent.press("C-o")),
    shows: "Showing detailed transcript",
    reads: "view",
  },
  {
    name: "classic-suspended",
    open: inClassic((agent) => agent.press("C-z")),
    shows: /Stopped.*\n\$\s*$/,
    close: typeLine("fg"),
    reads: "unknown",
  },
  {
    name: "shells",
    async open(agent) {
      await useRenderer(agent, "fullscreen");
      agent.model.script({ call: { name: "Bash", input: { command: "sleep 120", run_in_background: true } } });
      await agent.prompt("serve");
      await agent.shows("1 shell still running");
      await agent.press("Down");
    },
    shows: "enter to view tasks",
    reads: "view",
  },
  // Last, because Left moves the session to a background host for good.
  {
    name: "sessions",
    async open(agent) {
      await useRenderer(agent, "fullscreen");
      await listSessions(agent);
    },
    shows: "describe a task for a new session",
    reads: "view",
  },
  {
    name: "session-reply",
    async open(agent) {
      await listSessions(agent);
      await walk(agent, ["Space", "space to close"]);
    },
    shows: "❯ reply",
    close: (agent) => walk(agent, ["Space", "space to reply"], ["Enter", "mode on"]),
    reads: "unknown",
  },
];
