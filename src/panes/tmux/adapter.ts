import type { Env } from "../../platform/env.ts";
import { hasCode } from "../../platform/errors.ts";
import { runTool } from "../../platform/process/run_tool.ts";
import type { Installation, MultiplexerAdapter } from "../adapter.ts";
import { PANE_ID, Tmux } from "./tmux.ts";

const MIN_VERSION = 3.2;

/** What is known about tmux. The instance of a pane is its server's pid. */
export const tmux: MultiplexerAdapter<"tmux"> = {
  name: "tmux",
  workspaceWord: "window",
  variables: {
    pane: "TMUX_PANE",
    server: ["TMUX"],
    personal: ["TMUX", "TMUX_PANE"],
    other: ["TERM", "TMUX_TMPDIR"],
    all: /^TMUX(_PANE)?$/,
  },
  paneIdForm: PANE_ID,
  keepsIdOnMove: true,
  detectsAgents: false,
  showsAgentNames: false,
  labelFor: (name) => name,
  serverIn,
  // tmux sets a TERM of its own, and any multiplexer inside it replaces that.
  nestingRank: (env) => /^(tmux|screen)/.test(env.TERM ?? "") ? 1 : -1,
  variablesFor: (pane, _workspace, env) => ({
    TMUX: env.TMUX || `${pane.socket},${pane.instance},0`,
    TMUX_PANE: pane.id,
  }),
  isServerOf: (pane, process) => String(process.pid) === pane.instance,
  serverPidOf: (pane) => Number(pane.instance) || undefined,
  inPopup: (env) => Boolean(env.TMUX),
  installation,
  connect: (server, env, newServerEnv) => new Tmux(server, env, newServerEnv),
};

function serverIn(env: Env): { socket: string; instance: string } {
  // TMUX is "socket,server pid,session", and the socket's path may hold commas itself.
  const value = env.TMUX ?? "";
  const [, socket = value.split(",")[0], instance = ""] = /^(.+),(\d+),-?\d+$/s.exec(value) ?? [];
  return { socket: socket || defaultSocket(env), instance };
}

function defaultSocket(env: Env): string {
  for (const directory of [env.TMUX_TMPDIR, "/tmp"]) {
    try {
      // tmux resolves links here too, so the path equals the one that it puts in TMUX.
      if (directory) return `${Deno.realPathSync(directory)}/tmux-${Deno.uid()}/default`;
    } catch {
      // Like tmux, pass over a directory that does not exist.
    }
  }
  return `/tmp/tmux-${Deno.uid()}/default`;
}

async function installation(env: Env): Promise<Installation> {
  const output = await runTool("tmux", ["-V"], { env, timeoutMs: 3000 }).catch((error: unknown) => {
    if (!hasCode(error, "tool_missing")) throw error;
  });
  if (!output) return { status: "missing" };
  const version = output.stdout.trim();
  if (parseFloat(version.replace(/^\D+/, "")) < MIN_VERSION) {
    const remedy = `install tmux ${MIN_VERSION} or later`;
    return { status: "outdated", problem: `${version} is too old for spawn and popups`, remedy };
  }
  return { status: "usable", version };
}
