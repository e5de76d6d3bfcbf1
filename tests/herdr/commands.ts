import assert from "node:assert/strict";
import { tryProcessInfo } from "../../src/platform/process/processes.ts";
import { type ModelPane, refuse, ROWS } from "./model.ts";
import type { StandIn } from "./stand_in.ts";

/** Answers one command with a result, or with text. A failed assertion is a call that muxbus must not make. */
type Command = (herdr: StandIn, args: string[]) => object | string | Promise<object | string>;

const KEYS: Record<string, string> = {
  enter: "\r",
  esc: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  right: "\x1b[C",
  left: "\x1b[D",
  "shift+left": "\x1b[1;2D",
  "ctrl+o": "\x0f",
  "ctrl+]": "\x1d",
};

/** The commands that muxbus may use. */
export const COMMANDS: Record<string, Command> = {
  "api snapshot": (herdr, args) => {
    flags(args);
    return { type: "session_snapshot", snapshot: herdr.model.snapshotJson() };
  },

  "pane get": (herdr, [id, ...rest]) => {
    flags(rest);
    return { type: "pane_info", pane: herdr.model.paneJson(paneOf(herdr, id)) };
  },

  "pane process-info": async (herdr, args) => {
    const pane = paneOf(herdr, flags(args, "pane").pane);
    const shell_pid = pane.screen ? Number(await paneFormat(herdr, pane, "#{pane_pid}")) : undefined;
    const listing = await herdr.bus.start(["ps", "-A", "-o", "pid=,pgid=,tpgid=,args="]).closed;
    const processes = listing.stdout.trim().split("\n").map((line) => line.trim().split(/ +/));
    const group = processes.find(([pid]) => Number(pid) === shell_pid)?.[2];
    const foreground_processes = processes.filter(([, pgid]) => pgid === group)
      .map(([pid, , , ...argv]) => ({ pid: Number(pid), name: tryProcessInfo(Number(pid))?.command ?? "", argv }));
    const process_info = {
      pane_id: pane.id,
      shell_pid,
      foreground_process_group_id: Number(group),
      foreground_processes,
    };
    return { type: "pane_process_info", process_info };
  },

  "pane read": async (herdr, [id, ...rest]) => {
    const { source = "recent", lines = "80", format = "text" } = flags(rest, "source", "lines", "format");
    assert.match(source, /^(visible|detection|recent|recent-unwrapped)$/);
    assert.match(`${lines} ${format}`, /^(\d{1,3}|1000) (text|ansi)$/);
    const pane = paneOf(herdr, id);
    const isRecent = source.startsWith("recent");
    const scrolls = pane.agent && isRecent && format === "text" && Number(lines) > ROWS;
    assert.ok(!scrolls, "reading an agent's history scrolls its screen");
    const styled = format === "ansi" && source !== "detection";
    // tmux counts rows from the top of the live screen. Blank rows at the bottom count, and are then left out.
    const scrolled = source === "visible" && pane.scrolledBack;
    const top = isRecent ? ROWS - Number(lines) : scrolled ? -await paneFormat(herdr, pane, "#{history_size}") : 0;
    const range = ["-S", `${top}`, "-E", `${isRecent ? ROWS - 1 : top + ROWS - 1}`];
    const options = [...range, ...(source === "recent-unwrapped" ? ["-J"] : []), ...(styled ? ["-e"] : [])];
    const text = (await herdr.tmux.run("capture-pane", "-p", "-t", pane.screen, ...options)).trimEnd();
    return styled ? text.replaceAll("\n", "\r\n") : text && `${text}\n`;
  },

  "pane send-text": (herdr, [id, ...words]) => write(herdr, id, onlyText(words)),

  "pane run": (herdr, [id, ...words]) => {
    assert.doesNotMatch(onlyText(words), /\p{Cc}/u, "a shell takes control characters for keys");
    return write(herdr, id, `${words[0]}\r`);
  },

  "pane send-keys": (herdr, [id, ...keys]) => {
    assert.ok(keys.length > 0 && keys.every((key) => key.length === 1 || key in KEYS), "not a key of herdr's");
    return write(herdr, id, keys.map((key) => KEYS[key] ?? key).join(""));
  },

  "pane split": async (herdr, [id, ...rest]) => {
    const { direction = "", cwd = herdr.bus.cwd } = flags(rest, "direction", "cwd");
    assert.match(direction, /^(right|down)$/);
    const pane = await herdr.launch(herdr.model.split(paneOf(herdr, id), direction, cwd));
    return { type: "pane_info", pane: herdr.model.paneJson(pane) };
  },

  "pane close": (herdr, [id, ...rest]) => {
    flags(rest);
    herdr.closePane(paneOf(herdr, id));
    return { type: "ok" };
  },

  "tab create": async (herdr, args) => {
    const { workspace, cwd, label } = flags(args, "workspace", "cwd", "label");
    const tab = herdr.model.addTab(workspaceOf(herdr, workspace), label);
    return { type: "tab_created", tab: { tab_id: tab }, root_pane: await newShell(herdr, tab, cwd) };
  },

  "agent rename": (herdr, [target = "", name = "", ...rest]) => {
    flags(rest);
    assert.match(name, /^(--clear|[a-z][a-z0-9_-]{0,31})$/);
    const pane = herdr.model.agent(target);
    if (herdr.model.panes.some((other) => other !== pane && other.agent?.name === name)) refuse("agent_name_taken");
    pane.agent!.name = name === "--clear" ? undefined : name;
    return { type: "agent_info", agent: herdr.model.agentJson(pane) };
  },

  "agent focus": (herdr, [target = "", ...rest]) => {
    flags(rest);
    return { type: "agent_info", agent: herdr.model.agentJson(herdr.model.focused = herdr.model.agent(target)) };
  },
};

/** The methods of the socket that muxbus may use. */
export const METHODS: Record<string, (herdr: StandIn, params: Record<string, string>) => object | Promise<object>> = {
  "workspace.create": async (herdr, { cwd, label = "", ...rest }) => {
    assert.deepEqual(rest, {}, "a new workspace must not take the focus");
    const { id } = herdr.model.addWorkspace(label);
    const tab_id = herdr.model.addTab(id);
    const root_pane = await newShell(herdr, tab_id, cwd);
    return { type: "workspace_created", workspace: { workspace_id: id, label }, tab: { tab_id }, root_pane };
  },
  "pane.focus": (herdr, { pane_id }) => ({
    type: "pane_info",
    pane: herdr.model.paneJson(herdr.model.focused = paneOf(herdr, pane_id)),
  }),
  "workspace.close": (herdr, { workspace_id }) => {
    herdr.closeWorkspace(workspaceOf(herdr, workspace_id));
    return { type: "ok" };
  },
};

async function newShell(herdr: StandIn, tab: string, cwd = herdr.bus.cwd) {
  return herdr.model.paneJson(await herdr.launch(herdr.model.addPane(tab, cwd)));
}

async function write(herdr: StandIn, id: string | undefined, bytes: string): Promise<string> {
  await herdr.tmux.write(paneOf(herdr, id).screen, bytes);
  return "";
}

function paneFormat(herdr: StandIn, pane: ModelPane, format: string): Promise<string> {
  return herdr.tmux.run("display-message", "-p", "-t", pane.screen, format);
}

function paneOf(herdr: StandIn, id = "") {
  assert.match(id, /^w[0-9A-Z]+:p[0-9A-Z]+$/);
  return herdr.model.pane(id);
}

function workspaceOf(herdr: StandIn, id = ""): string {
  assert.match(id, /^w[0-9A-Z]+$/);
  return herdr.model.workspace(id).id;
}

function onlyText(words: string[]): string {
  assert.equal(words.length, 1, "herdr would type every word, `--` included");
  return words[0]!;
}

function flags(args: string[], ...allowed: string[]): Record<string, string | undefined> {
  const found: Record<string, string> = {};
  for (let at = 0; at < args.length; at += 2) {
    assert.ok(allowed.some((name) => args[at] === `--${name}`) && at + 1 < args.length, `bad usage: ${args[at]}`);
    found[args[at]!.slice(2)] = args[at + 1]!;
  }
  return found;
}
