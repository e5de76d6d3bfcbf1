// These open nothing: Ctrl-L, Ctrl-O, Alt-R, Alt-., /approve, /cd, /clear, /compact, /fast, /goal, /init, /mcp, /new,
// /ps, /pwd, /raw, /recap and /stop, and Ctrl-T in the full-screen mode. These need an account, another program or a
// clipboard: F8, Ctrl-V, /voice, /ide, /import and /logout.
import type { Agent } from "../rig/agent.ts";
import type { View } from "../rig/view.ts";
import type { ToolCall } from "../rig/wire.ts";

const SELECT = "enter select · esc back";

function command(name: string, shows: View["shows"], reads: View["reads"]): View {
  return { name, open: `/${name}`, shows, reads };
}

// Some settings are read only at the start. The views that follow keep them.
async function restart(agent: Agent, variables: string, flags = ""): Promise<void> {
  await agent.quit();
  await agent.shows(/codex resume[^]*\$\s*$/);
  await agent.tmux.type(agent.pane, `clear; MUXBUS_ID=ada ${variables} codex --no-daemon ${flags}`);
  await agent.shows(agent.driver.ready);
  await turn(agent, "hello again");
}

async function turn(agent: Agent, prompt: string, call?: ToolCall): Promise<void> {
  if (call) agent.model.script({ call });
  await agent.prompt(prompt);
  await agent.model.heard(prompt);
  await agent.shows(new RegExp(`${prompt}[^]*Worked for`));
  await agent.idle();
}

async function watchSubagent(agent: Agent, namespace: string, input: Record<string, string>): Promise<void> {
  await turn(agent, `delegate by ${namespace}`, { name: "spawn_agent", namespace, input });
  await agent.shows("Main [default]");
  await agent.press("M-Right");
}

function resize(agent: Agent, columns: number): Promise<string> {
  return agent.tmux.run("resize-window", "-t", agent.pane, "-x", String(columns));
}

const SUSPENDED: Omit<View, "name"> = {
  open: ["C-z"],
  shows: "Stopped",
  close: (agent) => agent.tmux.type(agent.pane, "fg"),
  reads: "unknown",
};

/** Every view that replaces or covers its input box. */
export const VIEWS: View[] = [
  { name: "rewind-primed", open: ["Escape"], shows: "again to edit", reads: "box" },
  { name: "rewind", open: ["Escape", "Escape"], shows: "Browsing", reads: "view" },
  { name: "command-centre", open: ["Left"], shows: "Agent command center", reads: "view" },
  {
    name: "command-centre-help",
    open: ["Left", "?"],
    shows: /Agent command center|shortcuts/i,
    close: ["Escape", "Escape"],
    reads: "view",
  },
  { name: "shortcuts", open: ["?"], shows: "Keyboard shortcuts", reads: "box" },
  { name: "scrolled", open: ["PageUp"], shows: "Back to bottom", reads: "box" },
  { name: "history-search", open: ["C-r"], shows: "reverse-i-search", reads: "view" },
  { name: "warnings", open: "/warnings", shows: /Warnings|No warnings/, reads: "view" },
  { name: "find", open: ["F3"], shows: "Type to find", reads: "view" },
  {
    name: "activity",
    async open(agent) {
      await turn(agent, "count", agent.driver.tools.shell("seq 20", false));
      await agent.press("F4");
    },
    shows: "enter expand",
    reads: "view",
  },
  { name: "selection", open: ["C-x", "["], shows: /arrows\S* move/, reads: "view" },
  { name: "leader", open: ["C-x"], shows: "Main composer", reads: "view" },
  { name: "sidebar", open: ["C-x", "s"], shows: "New side chat", reads: "view" },
  { name: "commands", open: ["/"], shows: "choose what model", close: ["BSpace"], reads: "draft" },
  { name: "mentions", open: ["@"], shows: "search mentions", close: ["BSpace"], reads: "draft" },
  { name: "blank-draft", open: ["Space"], shows: /^›$/m, close: ["BSpace"], reads: "draft" },
  { name: "editor", open: ["C-g"], shows: /^~$/m, close: [":", "q", "Enter"], reads: "unknown" },
  { name: "suspended", ...SUSPENDED },
  { name: "vim", open: "/vim", shows: "NORMAL", close: (agent) => agent.prompt("/vim"), reads: "box" },
  { name: "plan-mode", open: ["BTab"], shows: "Plan mode", close: ["BTab"], reads: "box" },

  ...["archive", "daemon", "delete", "export", "feedback", "fork", "memories", "model", "permissions", "pets"]
    .map((name) => command(name, SELECT, "menu")),
  ...["review", "skills", "subagents", "tui", "worktree"].map((name) => command(name, SELECT, "menu")),
  command("config", "left/right group", "view"),
  command("copy", "enter copy", "view"),
  command("diff", "No changes", "view"),
  command("experimental", "space toggle", "view"),
  command("hooks", "enter details", "view"),
  command("keymap", "edit shortcut", "view"),
  command("plugins", "search plugins", "view"),
  command("presets", "No presets", "view"),
  command("rc", "Remote control", "view"),
  command("rename", "Rename thread", "view"),
  command("resume", "enter resume", "view"),
  command("status", "c copy all", "view"),
  command("statusline", "reorder", "view"),
  command("theme", "catppuccin", "view"),
  command("title", "reorder", "view"),

  {
    name: "subagent",
    open: (agent) => watchSubagent(agent, "collaboration", { task_name: "scout", message: "look around" }),
    shows: "Viewing sub-agent",
    close: ["M-Left"],
    reads: "view",
  },
  { ...command("side", "Ask a follow-up", "view"), close: ["C-_"] },
  {
    name: "side-focused",
    open: async (agent) => void (await resize(agent, 150), await agent.press("C-_")),
    shows: /│› Ask a follow-up/,
    close: ["C-_"],
    reads: "view",
  },
  {
    name: "side-unfocused",
    open: [],
    shows: /^› Ask Codex.*│/m,
    close: async (agent) => void await resize(agent, 80),
    reads: "box",
  },

  // In a terminal that tells its colours, the box is shaded and has no rules. With this model, a subagent takes prompts.
  {
    name: "shaded",
    async open(agent) {
      await agent.tmux.run("set-option", "-w", "-t", agent.pane, "window-style", "fg=#eeeeee,bg=#101010");
      await restart(agent, "COLORTERM=truecolor", "-m other");
    },
    shows: /\n\n› Ask Codex/,
    close: [],
    reads: "box",
  },
  { name: "shaded-delete", open: "/delete", shows: SELECT, reads: "menu" },
  { name: "shaded-rewind", open: ["Escape", "Escape"], shows: "Browsing", reads: "view" },
  {
    name: "shaded-subagent",
    open: (agent) => watchSubagent(agent, "multi_agent_v1", { message: "look around" }),
    shows: /^› look around/m,
    close: ["M-Left"],
    reads: "unknown",
  },

  {
    name: "scrollback",
    open: (agent) => restart(agent, "NO_COLOR=1 EDITOR='ed -s'", "--no-alt-screen"),
    shows: /\n\n› Ask Codex/,
    close: [],
    reads: "box",
  },
  { name: "scrollback-transcript", open: ["C-t"], shows: "q close", close: ["q"], reads: "view" },
  { name: "scrollback-rewind", open: ["Escape", "Escape"], shows: "Browsing", reads: "view" },
  { name: "scrollback-delete", open: "/delete", shows: SELECT, reads: "menu" },
  { name: "scrollback-suspended", ...SUSPENDED },
  { name: "scrollback-side", open: "/side", shows: "Ask a follow-up", close: ["C-c"], reads: "view" },
  { name: "scrollback-editor", open: ["C-g"], shows: "close external editor", close: ["q", "C-j"], reads: "view" },
];
