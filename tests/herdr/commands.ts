import assert from "node:assert/strict";
import { refuse } from "./model.ts";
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
};

/** The commands that muxbus may use. */
export const COMMANDS: Record<string, Command> = {
  "api snapshot": (herdr, args) => {
    flags(args);
    return { type: "session_snapshot", snapshot: herdr.snapshotJson() };
  },

  "pane get": (herdr, [id, ...rest]) => {
    flags(rest);
    return { type: "pane_info", pane: herdr.paneJson(paneOf(herdr, id)) };
  },

  "pane process-info": async (herdr, args) => {
    const pane = paneOf(herdr, flags(args, "pane").pane);
    const shown = await herdr.tmux.run(
      "display-message",
      "-p",
      "-t",
      pane.screen,
      "#{pane_pid} #{pane_current_command}",
    );
    const [pid, name] = [parseInt(shown), shown.split(" ")[1]];
    const process_info = { pane_id: pane.id, shell_pid: pid, foreground_processes: [{ pid, name }] };
    return { type: "pane_process_info", process_info };
  },

  "pane read": async (herdr, [id, ...rest]) => {
    const { source = "recent", lines = "80", format = "text" } = flags(rest, "source", "lines", "format");
    assert.match(`${source} ${lines} ${format}`, /^(visible|recent|recent-unwrapped) (\d{1,3}|1000) (text|ansi)$/);
    const pane = paneOf(herdr, id);
    assert.ok(source === "visible" || !pane.agent, "reading an agent's history scrolls its screen");
    const options = [
      ...(source === "visible" ? [] : ["-S", "-"]),
      ...(source === "recent-unwrapped" ? ["-J"] : []),
      ...(format === "ansi" ? ["-e"] : []),
    ];
    const text = await herdr.tmux.run("capture-pane", "-p", "-t", pane.screen, ...options);
    return `${text.trimEnd().split("\n").slice(-lines).join("\n")}\n`;
  },

  "pane send-text": (herdr, [id, ...words]) => herdr.write(paneOf(herdr, id), onlyText(words)),

  "pane run": (herdr, [id, ...words]) => {
    assert.doesNotMatch(onlyText(words), /\p{Cc}/u, "a shell takes control characters for keys");
    return herdr.write(paneOf(herdr, id), `${words[0]}\r`);
  },

  "pane send-keys": (herdr, [id, ...keys]) => {
    assert.ok(keys.length > 0 && keys.every((key) => key.length === 1 || key in KEYS), "not a key of herdr's");
    return herdr.write(paneOf(herdr, id), keys.map((key) => KEYS[key] ?? key).join(""));
  },

  "pane split": async (herdr, [id, ...rest]) => {
    const { direction = "", cwd } = flags(rest, "direction", "cwd");
    assert.match(direction, /^(right|down)$/);
    return { type: "pane_info", pane: herdr.paneJson(await herdr.shell({ tab: paneOf(herdr, id).tab, cwd })) };
  },

  "pane close": (herdr, [id, ...rest]) => {
    flags(rest);
    herdr.panes.splice(herdr.panes.indexOf(paneOf(herdr, id)), 1);
    return { type: "ok" };
  },

  "tab create": async (herdr, args) => {
    const { workspace, cwd, label } = flags(args, "workspace", "cwd", "label");
    const tab = herdr.addTab(workspaceOf(herdr, workspace), label);
    return { type: "tab_created", tab: { tab_id: tab }, root_pane: herdr.paneJson(await herdr.shell({ tab, cwd })) };
  },

  "agent rename": (herdr, [target = "", name = "", ...rest]) => {
    flags(rest);
    assert.match(name, /^(--clear|[a-z][a-z0-9_-]{0,31})$/);
    const pane = herdr.agent(target);
    if (herdr.panes.some((other) => other !== pane && other.agent?.name === name)) refuse("agent_name_taken");
    pane.agent!.name = name === "--clear" ? undefined : name;
    return { type: "agent_info", agent: herdr.agentJson(pane) };
  },

  "agent focus": (herdr, [target = "", ...rest]) => {
    flags(rest);
    return { type: "agent_info", agent: herdr.agentJson(herdr.focused = herdr.agent(target)) };
  },
};

/** The methods of the socket that muxbus may use. */
export const METHODS: Record<string, (herdr: StandIn, params: Record<string, string>) => object | Promise<object>> = {
  "workspace.create": async (herdr, { cwd, label = "", ...rest }) => {
    assert.deepEqual(rest, {}, "a new workspace must not take the focus");
    const { id } = herdr.addWorkspace(label);
    const pane = await herdr.shell({ workspace: id, cwd });
    const workspace = { workspace_id: id, label };
    return { type: "workspace_created", workspace, tab: { tab_id: pane.tab }, root_pane: herdr.paneJson(pane) };
  },
  "pane.focus": (herdr, { pane_id }) => ({
    type: "pane_info",
    pane: herdr.paneJson(herdr.focused = paneOf(herdr, pane_id)),
  }),
  "workspace.close": (herdr, { workspace_id }) => {
    herdr.closeWorkspace(workspaceOf(herdr, workspace_id));
    return { type: "ok" };
  },
};

function paneOf(herdr: StandIn, id = "") {
  assert.match(id, /^w[0-9A-Z]+:p[0-9A-Z]+$/);
  return herdr.pane(id);
}

function workspaceOf(herdr: StandIn, id = ""): string {
  assert.match(id, /^w[0-9A-Z]+$/);
  return herdr.workspace(id).id;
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
