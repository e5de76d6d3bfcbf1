import type { SenderOptions } from "../../panes/typing/only_sender.ts";
import type { RecordedAgent } from "../../panes/typing/pane_view.ts";
import type { Env } from "../../platform/env.ts";
import { stateDir } from "../../platform/state_dir.ts";

/** The options for typing to an agent, or to a pane that has none. `readAgent` reads its record afresh. */
export function senderOptions(env: Env, readAgent: () => Promise<RecordedAgent | undefined>): SenderOptions {
  return { env, readAgent, lockDirectory: `${stateDir(env)}/panes` };
}
