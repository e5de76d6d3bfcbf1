import type { SenderOptions } from "../../panes/typing/only_sender.ts";
import type { RecordedAgent } from "../../panes/typing/pane_view.ts";
import type { Env } from "../../platform/env.ts";
import { stateDir } from "../../platform/state_dir.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import { passesForShell, type Target } from "./target.ts";

/** The options for typing to an agent, or to a pane that has none. `readAgent` reads its record afresh. */
export function senderOptions(env: Env, readAgent: () => Promise<RecordedAgent | undefined>): SenderOptions {
  return { env, readAgent, lockDirectory: `${stateDir(env)}/panes` };
}

/** The options for typing to a target. */
export function typingTo(api: RegistryApi, { agent, raw, seenKind }: Target, force: boolean): SenderOptions {
  const current = async (): Promise<RecordedAgent | undefined> => {
    const now = agent && (await api.find(agent.id) ?? agent);
    return now && { ...now, agent: now.agent || seenKind };
  };
  const anyProgram = raw || (passesForShell(agent) && !seenKind);
  return { ...senderOptions(api.registry.env, current), anyProgram, force };
}
