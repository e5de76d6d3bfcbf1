// These open nothing: Tab, Shift-Tab, F2, Ctrl-T, Ctrl-B, the keys that scroll, the leader key with 1 to 9, c, h, n, r or
// y, and /compact, /copy, /init, /new, /redo, /review, /thinking and /timestamps. Ctrl-Alt-K needs a plugin that is off.
// These cannot be opened offline: /org, /share, /update, /variants, /warp, /workspaces, the steps of /connect, and the
// offers of an update or a paid plan. A view that has both a key and a command is opened by one of them.
import type { Agent } from "../rig/agent.ts";
import type { View } from "../rig/view.ts";

type Action = (agent: Agent) => Promise<void>;

/** A step of the model that starts a subagent. */
export const DELEGATE = {
  call: { name: "task", input: { description: "Look around", prompt: "look", subagent_type: "general" } },
};

const MINI_STATUS = /^ BUILD .* cmd\s*$/m;

function command(name: string, shows: string, reads: View["reads"] = "menu"): View {
  return { name, open: `/${name}`, shows: new RegExp(`${shows} +esc`), reads };
}

function palette(title: string): Action {
  return async (agent) => {
    await agent.press("C-p");
    await agent.shows(/Commands +esc/);
    await agent.paste(title);
    await agent.shows(new RegExp(`${title}[^]*${title}`));
    await agent.press("Enter");
  };
}

function editor(program: string): Action {
  return async (agent) => {
    await Deno.writeTextFile(`${agent.configDir}/editor.sh`, `exec ${program} "$1"\n`);
    await agent.press("C-x", "e");
  };
}

function line(text: string): Action {
  return (agent) => agent.tmux.type(agent.pane, text);
}

async function delegate(agent: Agent): Promise<void> {
  agent.model.script(DELEGATE, { say: "Nothing here." }, { say: "The subagent is back." });
  await agent.prompt("delegate");
  await agent.shows("The subagent is back.");
  await agent.idle();
  await agent.press("C-x", "Down");
}

// The views of `opencode --mini` come last, and the first of them starts it in the same pane.
function mini(name: string, open: string[] | Action, rest: Omit<View, "name" | "open">): View {
  return {
    ...rest,
    name: `mini-${name}`,
    async open(agent) {
      if (!MINI_STATUS.test(await agent.screen())) {
        await agent.quit();
        await agent.shows(/^\$ ?$/m);
        await agent.tmux.type(agent.pane, "clear; MUXBUS_ID=ada opencode --mini");
        await agent.shows(MINI_STATUS, 90_000);
        await agent.prompt("hello");
        await agent.shows("▣ Build");
        await agent.idle();
      }
      await (typeof open === "function" ? open(agent) : agent.press(...open));
    },
  };
}

const FULL_EDITOR = { shows: /^~\s*$/m, close: line(":q!"), reads: "unknown" } as const;
const LINE_EDITOR = { shows: "ed>", close: line("Q"), reads: "unknown" } as const;

/** Every view that replaces or covers its input box. */
export const VIEWS: View[] = [
  { name: "palette", open: ["C-p"], shows: /Commands +esc/, reads: "menu" },
  command("agents", "Select agent"),
  command("connect", "Connect a provider"),
  command("fork", "Fork session"),
  command("mcps", "MCPs"),
  command("models", "Select model"),
  command("move", "Move session"),
  command("sessions", "Sessions"),
  command("skills", "Skills"),
  command("themes", "Themes"),
  command("timeline", "Timeline"),
  command("debug", "Debug", "view"),
  command("export", "Export Options", "view"),
  command("help", "Help", "view"),
  command("status", "Status", "view"),
  { name: "rename", open: ["C-r"], shows: "Rename Session", reads: "view" },
  { name: "message-actions", open: ["C-x", "g", "Enter"], shows: "Message Actions", reads: "menu" },
  { name: "plugins", open: palette("Plugins"), shows: /Plugins +esc/, reads: "menu" },
  { name: "install-plugin", open: palette("Install plugin"), shows: "npm package name", reads: "view" },
  { name: "diff", open: "/diff", shows: "Diff working tree", reads: "view" },
  { name: "leader", open: ["C-x"], shows: "Build", reads: "view" },
  { name: "shell-mode", open: ["!"], shows: "exit shell mode", reads: "draft" },
  { name: "commands", open: ["/"], shows: "/agents", close: ["C-c"], reads: "draft" },
  { name: "files", open: ["@"], shows: "@general", close: ["C-c"], reads: "draft" },
  { name: "history", open: ["Up"], shows: "Build", close: ["C-c"], reads: "draft" },
  { name: "blank", open: ["Space"], shows: "Build", close: ["BSpace"], reads: "draft" },
  { name: "newline", open: ["C-j"], shows: "Build", close: ["BSpace"], reads: "draft" },
  { name: "sidebar", open: ["C-x", "b"], shows: "• OpenCode", close: ["C-x", "b"], reads: "box" },
  { name: "subagent", open: delegate, shows: "Parent up", close: ["Up"], reads: "view" },
  { name: "editor", open: editor("vi"), ...FULL_EDITOR },
  { name: "line-editor", open: editor("ed -p 'ed>'"), ...LINE_EDITOR },
  { name: "suspended", open: ["C-z"], shows: "Stopped", close: line("fg"), reads: "unknown" },
  {
    name: "debug-panel",
    open: palette("Toggle debug panel"),
    shows: "Frame Callback",
    close: palette("Toggle debug panel"),
    reads: "box",
  },
  {
    name: "console",
    open: palette("Toggle console"),
    shows: "Console (Focused)",
    close: palette("Toggle console"),
    reads: "view",
  },
  mini("box", [], { shows: MINI_STATUS, close: [], reads: "box" }),
  mini("palette", ["C-p"], { shows: /Commands +esc/, reads: "menu" }),
  mini("models", palette("Switch model"), { shows: /Select model.* esc/, reads: "menu" }),
  mini("skills", (agent) => agent.prompt("/skills"), { shows: /Skills.* esc/, reads: "menu" }),
  // Nothing shows that the key is pending. It swallows one Enter, and the next submits.
  mini("leader", ["C-x"], { shows: MINI_STATUS, reads: "box" }),
  mini("shell-mode", ["!"], { shows: "Shell mode", reads: "draft" }),
  mini("commands", ["/"], { shows: "/editor", close: ["C-c"], reads: "draft" }),
  mini("subagents", delegate, { shows: "Select subagent", reads: "menu" }),
  mini("subagent", async (agent) => {
    await delegate(agent);
    await agent.shows("Select subagent");
    await agent.press("Enter");
  }, { shows: "┃ › look", reads: "view" }),
  mini("editor", editor("vi"), FULL_EDITOR),
  mini("line-editor", editor("ed -p 'ed>'"), LINE_EDITOR),
];
