// Not listed, because they open nothing over the box: Ctrl-L, Ctrl-O, Ctrl-S, Ctrl-T, Ctrl-V, Ctrl-X, Alt-M and F4 to
// F8, and every command that only prints (/about, /help, /stats, /tools, /skills, /mcp, /policies and the like).
// Not to be opened offline: the dialogs of a Google account (signing in and out, credits, validation), of an IDE and of
// /terminal-setup, and /extensions explore, /bug and /docs, which need a browser or a registry.
// The dialogs of a turn, and a line editor, which no screen shows for sure, are in gemini_dialogs_test.ts.
import type { Agent } from "../rig/agent.ts";
import { changeSettings } from "../rig/drivers/gemini.ts";
import type { View } from "../rig/view.ts";
import { until } from "../rig/until.ts";

const FOCUS_OUT = "\x1b[O";
const FOCUS_IN = "\x1b[I";

const writes = (bytes: string) => async (agent: Agent) => {
  await agent.tmux.run("send-keys", "-t", agent.pane, "-l", bytes);
};

// For a moment after a paste, Enter would run the first of an outdated list of commands, which is /clear.
const command = (line: string) => async (agent: Agent) => {
  await agent.paste(line);
  await agent.shows(new RegExp(`^ \\S*${line.split(/[ /]/).at(-1)}`, "m"));
  await hides(agent, "Clear the screen");
  await until(async () => {
    if (!(await agent.read()).draft) return true;
    await agent.press("Enter");
    await until(async () => !(await agent.read()).draft, "Enter to act", { deadlineMs: 6000 });
  }, `"${line}" to be submitted`);
};

async function hides(agent: Agent, text: string): Promise<void> {
  await until(async () => !(await agent.screen()).includes(text), `"${text}" to go`);
}

// Leaves a command running that waits for a line.
async function runReader(agent: Agent): Promise<void> {
  agent.model.script({ shell: "head -n 1" });
  await agent.prompt("read a line");
  await agent.shows(/[⊶⊷] +Shell head/);
}

async function focusReader(agent: Agent): Promise<void> {
  await runReader(agent);
  await agent.shows("(Tab to focus)");
  await agent.press("Tab");
}

async function showBackgroundReader(agent: Agent): Promise<void> {
  await runReader(agent);
  await agent.shows("(Tab to focus)");
  await agent.press("C-b");
  await agent.shows("1 Background process");
  await agent.idle();
  await agent.press("C-b");
  await agent.reads(({ view }) => view, "the panel to have the keyboard");
}

async function killBackgroundReader(agent: Agent): Promise<void> {
  if (!(await agent.read()).view) await agent.press("Tab");
  await agent.reads(({ view }) => view, "the panel to have the keyboard");
  await agent.press("C-k");
  await hides(agent, "Background process");
}

// Ctrl-Z first undoes what it can, and then has to be pressed twice.
async function suspend(agent: Agent): Promise<void> {
  await until(
    async () => {
      for (let presses = 0; presses < 4; presses++) await agent.press("C-z");
      await agent.shows("Stopped", 300);
      return true;
    },
    "Gemini CLI to be suspended",
  );
}

async function resume(agent: Agent): Promise<void> {
  const stops = async () => (await agent.screen()).split("Stopped").length;
  const before = await stops();
  await agent.tmux.type(agent.pane, "fg");
  // The alternate screen stays blank until its size changes.
  await until(async () => {
    if (await agent.screen().then((screen) => screen.includes("▀\n"))) return true;
    for (const change of ["-L", "-R"]) {
      await agent.tmux.run("resize-window", "-t", agent.pane, change);
      await agent.shows("▀\n", 1000).catch(() => {});
    }
  }, "Gemini CLI to draw again");
  await until(async () => await stops() > before || (await agent.read()).draft !== undefined, "the box");
  // Spare presses of Ctrl-Z can suspend it a second time.
  if (await stops() > before) return await resume(agent);
  // Undoing may have brought an earlier prompt back.
  if ((await agent.read()).draft) await agent.press("C-e", "C-u");
}

/** The process of the editor that runs in its pane. */
export async function editorPid(agent: Agent): Promise<number | undefined> {
  const terminal = await agent.tmux.run("display-message", "-p", "-t", agent.pane, "#{pane_tty}");
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "pid=,comm=", "-t", terminal] }).output();
  return Number(/(\d+) (?:ed|vi)$/m.exec(new TextDecoder().decode(stdout))?.[1]) || undefined;
}

async function quitVi(agent: Agent): Promise<void> {
  await agent.press(":", "q", "Enter");
  await until(async () => !await editorPid(agent), "vi to end");
}

const started = new WeakMap<Agent, string>();

// These settings are read at start only.
function after(settings: Record<string, object>, views: View[]): View[] {
  const start = async (agent: Agent): Promise<void> => {
    if (started.get(agent) === JSON.stringify(settings)) return;
    started.set(agent, JSON.stringify(settings));
    await agent.quit();
    await agent.shows(/^\$\s*$/m);
    await changeSettings(agent.configDir, settings);
    await agent.tmux.type(agent.pane, "clear; fc -s MUXBUS_ID");
    await hides(agent, "powering down");
    await agent.shows(agent.driver.ready, 90_000);
    agent.model.script({ say: "Hello again." });
    await agent.prompt("hello");
    await agent.shows("Hello again.");
    await agent.idle();
  };
  return views.map((view) => ({
    ...view,
    async open(agent) {
      await start(agent);
      if (typeof view.open === "function") await view.open(agent);
      else await agent.press(...view.open);
    },
  }));
}

async function openVim(agent: Agent): Promise<void> {
  await command("/vim")(agent);
  await agent.shows("[INSERT]");
}

async function closeVim(agent: Agent): Promise<void> {
  await command("/vim")(agent);
  await agent.shows(agent.driver.ready);
}

const SEARCH: View = { name: "search", open: ["C-r"], shows: "(r:)", reads: "view" };
const SHELL: View = { name: "shell-focused", open: focusReader, shows: "to unfocus)", close: ["Enter"], reads: "view" };
const LEFT: View = {
  name: "pane-left",
  open: writes(FOCUS_OUT),
  shows: "Type your",
  close: writes(FOCUS_IN),
  reads: "box",
};
const MODEL: View = { name: "model", open: command("/model"), shows: "Select Model", reads: "menu" };
const SESSIONS: View = { name: "sessions", open: command("/resume"), shows: "Chat Sessions", reads: "view" };
const SUSPENDED: View = { name: "suspended", open: suspend, shows: "Stopped", close: resume, reads: "unknown" };
const SLASH: View = { name: "commands", open: ["/"], shows: "Clear the screen", close: ["C-u"], reads: "draft" };

/** Every view that replaces or covers its input box. */
export const VIEWS: View[] = [
  SEARCH,
  { name: "shell-search", open: ["!", "C-r"], shows: "(r:)", close: ["Escape", "Escape"], reads: "view" },
  { name: "shell-mode", open: ["!"], shows: "shell mode enabled", reads: "draft" },
  { name: "blanks", open: ["Space", "Space"], shows: /^ >\s*\n▀/m, close: ["C-u"], reads: "draft" },
  SLASH,
  { name: "shortcuts", open: ["?"], shows: "See /help for more", reads: "box" },
  { name: "debug-console", open: ["F12"], shows: "Debug Console", close: ["F12"], reads: "box" },
  { name: "accept-edits", open: ["BTab"], shows: "auto-accept edits", close: ["BTab", "BTab"], reads: "box" },
  { name: "yolo", open: ["C-y"], shows: "YOLO", close: ["C-y"], reads: "box" },
  {
    name: "minimal",
    open: (agent) => agent.press("Tab", "Tab"),
    shows: "press tab twice for more",
    close: (agent) => agent.press("Tab", "Tab"),
    reads: "box",
  },
  LEFT,
  { name: "vim-insert", open: openVim, shows: "for NORMAL mode", close: closeVim, reads: "box" },
  {
    name: "vim-normal",
    open: (agent) => openVim(agent).then(() => agent.press("Escape")),
    shows: "for INSERT mode",
    close: closeVim,
    reads: "box",
  },
  SHELL,
  {
    name: "background-focused",
    open: showBackgroundReader,
    shows: "Kill (Ctrl+K)",
    close: killBackgroundReader,
    reads: "view",
  },
  {
    name: "background-list",
    open: (agent) => showBackgroundReader(agent).then(() => agent.press("C-l")),
    shows: "Select Process",
    close: killBackgroundReader,
    reads: "view",
  },
  {
    name: "background-unfocused",
    open: (agent) => showBackgroundReader(agent).then(() => agent.press("BTab")).then(() => writes(FOCUS_OUT)(agent)),
    shows: /\(PID: \d+\) +Close/,
    close: (agent) => writes(FOCUS_IN)(agent).then(() => killBackgroundReader(agent)),
    reads: "box",
  },
  MODEL,
  { name: "auth", open: command("/auth"), shows: "How would you like to authenticate", reads: "menu" },
  { name: "theme", open: command("/theme"), shows: "Tab to configure scope", reads: "menu" },
  { name: "permissions", open: command("/permissions trust"), shows: "Modify Trust Level", reads: "menu" },
  {
    name: "add-directory",
    open: command("/directory add ../bin"),
    shows: "Do you trust",
    reads: "menu",
  },
  { name: "settings", open: command("/settings"), shows: "Ctrl+L to reset", reads: "view" },
  {
    name: "agent-settings",
    open: command("/agents config codebase_investigator"),
    shows: "System Settings",
    reads: "view",
  },
  { name: "editor-choice", open: command("/editor"), shows: "Apply To", reads: "view" },
  { name: "footer", open: command("/footer"), shows: "to reorder", reads: "view" },
  { name: "hooks", open: command("/hooks"), shows: "Esc to close", reads: "view" },
  { name: "privacy", open: command("/privacy"), shows: "Press Esc to exit", reads: "view" },
  { name: "rewind", open: command("/rewind"), shows: "Stay at current position", reads: "view" },
  SESSIONS,
  SUSPENDED,
  { name: "full-screen-editor", open: ["C-g"], shows: "buffer.txt", close: quitVi, reads: "unknown" },
  ...after({ experimental: { autoMemory: true, voiceMode: true } }, [
    { name: "memory-inbox", open: command("/memory inbox"), shows: "Memory Inbox", reads: "view" },
    { name: "voice-model", open: command("/voice model"), shows: "Whisper", reads: "menu" },
    { name: "voice", open: command("/voice"), shows: "space to talk", close: ["Escape"], reads: "box" },
  ]),
  ...after({ ui: { useAlternateBuffer: true } }, [
    { name: "copy-mode", open: ["F9"], shows: "In Copy Mode", close: ["F9"], reads: "view" },
    ...[SEARCH, SLASH, MODEL, SESSIONS, SHELL, LEFT, SUSPENDED].map((view) => ({
      ...view,
      name: `alternate-${view.name}`,
    })),
  ]),
];
