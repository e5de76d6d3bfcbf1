// Where a process is, by its variables and its ancestors. Nothing here asks a server.
import { type Env, firstSet } from "../platform/env.ts";
import { machineName } from "../platform/machine/name.ts";
import type { ProcessInfo } from "../platform/process/processes.ts";
import { adapterOf, type ListedAdapter, MULTIPLEXERS } from "./adapters.ts";
import type { PaneRef, ServerRef } from "./pane.ts";

/** The pane that `env` is from. A multiplexer inside another passes the outer one's variables on, and the inner wins. */
export function currentPane(env: Env): PaneRef | undefined {
  return MULTIPLEXERS.toSorted((a, b) => b.nestingRank(env) - a.nestingRank(env)).flatMap((adapter) => {
    const id = firstSet(env, adapter.variables.pane)?.value;
    return id ? [paneOn(adapter, id, env)] : [];
  })[0];
}

/** The pane with a raw id on the caller's server, or on the default server outside one. Undefined for any other text. */
export function paneFromId(id: string, env: Env): PaneRef | undefined {
  const adapter = MULTIPLEXERS.find(({ paneIdForm }) => paneIdForm.test(id));
  return adapter && paneOn(adapter, id, env);
}

/** The server of one multiplexer that `env` names, else its default server. */
export function serverOf(adapter: ListedAdapter, env: Env): ServerRef {
  return { host: machineName(env), mux: adapter.name, socket: adapter.serverIn(env).socket };
}

/** The server of the pane that `env` is from; outside any pane, the first multiplexer's. */
export function currentServer(env: Env): ServerRef {
  const { host, mux, socket } = currentPane(env) ?? serverOf(MULTIPLEXERS[0], env);
  return { host, mux, socket };
}

/** Every server that `env` is from, even through a popup or a nested multiplexer. */
export function enclosingServers(env: Env): ServerRef[] {
  return MULTIPLEXERS.filter(({ variables }) => firstSet(env, ...variables.server)).map((each) => serverOf(each, env));
}

/** Whether `env` is from a popup, which is no pane and covers the panes until its program ends. */
export function inPopup(env: Env): boolean {
  return !currentPane(env) && MULTIPLEXERS.some((adapter) => adapter.inPopup(env));
}

/** The variables by which a process counts as running in `pane`, in place of those of the pane that `env` is from. */
export function paneVariables(pane: PaneRef, workspace: string, env: Env): Record<string, string> {
  return adapterOf(pane)?.variablesFor(pane, workspace, env) ?? {};
}

/** Those of `chain` that run inside `pane`'s server, nearest first. Undefined if the chain does not lead there. */
export function insidePane(chain: ProcessInfo[], pane: PaneRef): ProcessInfo[] | undefined {
  const server = chain.findIndex((process, index) => adapterOf(pane)?.isServerOf(pane, process, chain[index - 1]));
  return server < 0 ? undefined : chain.slice(0, server);
}

function paneOn(adapter: ListedAdapter, id: string, env: Env): PaneRef {
  return { host: machineName(env), mux: adapter.name, ...adapter.serverIn(env), id };
}
