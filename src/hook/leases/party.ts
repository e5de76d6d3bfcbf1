import { resolveCaller } from "../../agents/identity/resolve.ts";
import { withFormerIds } from "../../agents/registry/agent.ts";
import { enclosingWrappers } from "../../leases/lease.ts";
import type { Party } from "../../leases/party.ts";
import type { Store } from "../../store/store.ts";
import type { HookAgent } from "../attribution/hook_agent.ts";
import type { HookCall } from "../call.ts";

/** The hook's agent as one who holds leases. Before its first report, nothing but the id of its record may name it. */
export async function partyOf(store: Store, call: HookCall, found: HookAgent): Promise<Party> {
  const { caller, event, policy } = call;
  const as = (name: string | undefined): Promise<Party["holders"]> =>
    resolveCaller({ store, env: caller.env, policy }, caller, { as: name, session: event.session })
      .then((who) => who.holders());
  const holders = await as(call.id);
  return {
    holders: holders.length > 0 ? holders : await as(found.id),
    inside: enclosingWrappers(caller.env),
    ids: idsOf(found),
  };
}

/** The id of an agent's record, and those that the record had before. */
export function idsOf({ id, agent }: HookAgent): string[] {
  return withFormerIds(id, agent);
}
