import { type Env, firstSet } from "../platform/env.ts";
import { hostName } from "../platform/host.ts";

/** The multiplexers that muxbus speaks to. */
export type MuxName = "tmux" | "herdr";

/** Where a multiplexer's server listens. */
export interface ServerRef {
  host: string;
  mux: MuxName;
  socket: string;
}

/** One pane, for as long as it lives. The same id after a server restart is another pane. */
export interface PaneRef extends ServerRef {
  /** What tells this pane from an earlier one with its id: tmux's server pid, herdr's terminal id. "" if not known. */
  instance: string;
  id: string;
}

/** A string that is equal for two refs exactly when they name the same server address. */
export function serverKey(ref: ServerRef): string {
  return JSON.stringify([ref.host, ref.mux, ref.socket]);
}

/** A string that is equal for two refs exactly when all their fields are. */
export function paneKey(ref: PaneRef): string {
  return JSON.stringify([ref.host, ref.mux, ref.socket, ref.instance, ref.id]);
}

/** The key of a table that holds one entry for a pane's id, whichever run of its server that is from. */
export function paneIdKey(ref: PaneRef): [server: string, pane: string] {
  return [serverKey(ref), ref.id];
}

/** Whether two refs may name one pane: an instance that is not known contradicts no other. */
export function samePane(a: PaneRef, b: PaneRef): boolean {
  if (serverKey(a) !== serverKey(b)) return false;
  if (!a.instance || !b.instance) return a.id === b.id;
  // A herdr pane gets a new id when it moves to another workspace, and keeps its terminal.
  return a.instance === b.instance && (a.mux === "herdr" || a.id === b.id);
}

/**
 * The pane that this process runs in. Each multiplexer passes the other's variables on when it runs inside it, so with
 * both sets present the inner one must win: tmux if TERM is one that tmux sets, else herdr.
 */
export function currentPane(env: Env): PaneRef | undefined {
  const tmux = firstSet(env, "TMUX_PANE")?.value;
  const herdr = firstSet(env, "HERDR_PANE_ID")?.value;
  if (tmux && (!herdr || /^(tmux|screen)/.test(env.TERM ?? ""))) return tmuxPane(tmux, env);
  return herdr ? herdrPane(herdr, env) : undefined;
}

/** Whether `text` has the form of a raw pane id: `%7` in tmux, `w1:p3` in herdr. */
export function isPaneId(text: string): boolean {
  return /^(%\d+|w[0-9A-Z]+:p[0-9A-Z]+)$/.test(text);
}

/** The pane with a raw id on the caller's server, or on the default server outside one. Undefined for any other text. */
export function paneFromId(id: string, env: Env): PaneRef | undefined {
  if (!isPaneId(id)) return undefined;
  return id.startsWith("%") ? tmuxPane(id, env) : herdrPane(id, env);
}

/** The server that this process runs under; outside any pane, the tmux server that a bare `tmux` would reach. */
export function currentServer(env: Env): ServerRef {
  const { host, mux, socket } = currentPane(env) ?? tmuxPane("", env);
  return { host, mux, socket };
}

/** The herdr server that this process runs under, even from a popup or from tmux inside herdr. */
export function enclosingHerdr(env: Env): ServerRef | undefined {
  const { host, mux, socket } = herdrPane("", env);
  return firstSet(env, "HERDR_ENV", "HERDR_PANE_ID", "HERDR_SOCKET_PATH") && { host, mux, socket };
}

/** The variables by which a process counts as running in `pane`, in place of those of the pane that `env` is from. */
export function paneVariables(pane: PaneRef, workspace: string, env: Env): Record<string, string> {
  if (pane.mux === "herdr") {
    return { HERDR_SOCKET_PATH: pane.socket, HERDR_PANE_ID: pane.id, HERDR_WORKSPACE_ID: workspace };
  }
  return { TMUX: env.TMUX || `${pane.socket},${pane.instance},0`, TMUX_PANE: pane.id };
}

function tmuxPane(id: string, env: Env): PaneRef {
  // TMUX is "socket,server pid,session", and the socket's path may hold commas itself.
  const value = env.TMUX ?? "";
  const [, socket = value.split(",")[0], instance = ""] = /^(.+),(\d+),-?\d+$/s.exec(value) ?? [];
  return { host: hostName(env), mux: "tmux", socket: socket || defaultTmuxSocket(env), instance, id };
}

function defaultTmuxSocket(env: Env): string {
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

function herdrPane(id: string, env: Env): PaneRef {
  const config = `${env.XDG_CONFIG_HOME || `${env.HOME ?? ""}/.config`}/herdr`;
  const directory = env.HERDR_SESSION ? `${config}/sessions/${env.HERDR_SESSION}` : config;
  const socket = env.HERDR_SOCKET_PATH || `${directory}/herdr.sock`;
  return { host: hostName(env), mux: "herdr", socket, instance: "", id };
}
