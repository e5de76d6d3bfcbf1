import { type PaneRef, samePane } from "../../panes/pane.ts";
import type { Caller } from "../../platform/process/caller.ts";
import type { AgentDetail, Method, Params, Results } from "./methods.ts";
import { paneOf } from "../registry/agent.ts";
import type { Registry } from "../registry/registry.ts";

/** The agents as a command sees them, whether they are in its own store or behind a socket. */
export interface RegistryApi {
  /** The registry of this process's own store. */
  readonly registry: Registry;
  /** Who asks. A bare pane id means a pane of this caller's server. */
  readonly caller: Caller;
  find(id: string): Promise<AgentDetail | undefined>;
  agents(): Promise<AgentDetail[]>;
  call<M extends Exclude<Method, "wait">>(method: M, params: Params): Promise<Results[M]>;
  wait(params: Params): Promise<Results["wait"]>;
}

/** The agents whose pane is `pane`, the last to report first. Those that have ended are left out. */
export async function occupantsOf(api: RegistryApi, pane: PaneRef): Promise<AgentDetail[]> {
  return (await api.agents()).filter((agent) => {
    const place = paneOf(agent, api.caller.env);
    return place && samePane(place, pane) && agent.state !== "ended";
  }).sort((a, b) => b.updated - a.updated);
}
