import type { SenderOptions } from "../../panes/typing/only_sender.ts";
import type { RecordedAgent } from "../../panes/typing/pane_view.ts";
import type { Env } from "../../platform/env.ts";
import { stateDir } from "../../platform/state_dir.ts";
import type { RegistryApi } from "../api/registry_api.ts";
import type { Target } from "./target.ts";

/** The options for typing to an agent, or to a pane that has none. `readAgent` reads its record afresh. */
export function senderOptions(env: Env, readAgent: () => Promise<RecordedAgent | undefined>): SenderOptions {
  return { env, readAgent, lockDirectory: `${stateDir(env)}/panes` };
}

/** The options for typing to a target. A record with no kind and no process is taken for a plain shell's. */
export function typingTo(api: RegistryApi, { agent, raw }: Target, force: boolean): SenderOptions {
  const current = async (): ReturnType<RegistryApi["find"]> => agent && (await api.find(agent.id) ?? agent);
  const anyProgram = raw || (!agent?.agent && !agent?.process && agent?.state !== "ended");
  return { ...senderOptions(api.registry.env, current), anyProgram, force };
}
