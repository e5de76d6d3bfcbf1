import { type PaneRef, samePane } from "../../panes/pane.ts";
import type { AgentDetail, Results } from "./methods.ts";
import { paneOf } from "../registry/agent.ts";
import type { Registry } from "../registry/registry.ts";

/** The agents as a command sees them, whether they are in its own store or behind a socket. */
export interface RegistryApi {
  /** The registry of this process's own store. */
  readonly registry: Registry;
  find(id: string): Promise<AgentDetail | undefined>;
  agents(): Promise<AgentDetail[]>;
  call(method: "agent.report", params: Record<string, unknown>): Promise<Results["agent.report"]>;
  wait(params: Record<string, unknown>): Promise<Results["wait"]>;
}

/** The agents whose pane is `pane`, the last to report first. Those that have ended are left out. */
export async function occupantsOf(api: RegistryApi, pane: PaneRef): Promise<AgentDetail[]> {
  return (await api.agents()).filter((agent) => {
    const place = paneOf(agent, api.registry.env);
    return place && samePane(place, pane) && agent.state !== "ended";
  }).sort((a, b) => b.updated - a.updated);
}
