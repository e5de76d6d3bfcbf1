// Which of an agent's calls an event ends, for the leases that rules took for them. A call that is refused, interrupted
// or denied by another hook has no event of its own. It ends at a later row, or when the agent is found at rest.
//
// | Event                              | It ends                                                  |
// | ---------------------------------- | -------------------------------------------------------- |
// | the end of a call                  | that call                                                |
// | the end of another call            | the calls whose result is in the session's log           |
// | a stop or an interrupt             | the calls of the agent or the subagent that it is from   |
// | a prompt that cannot be a queued one | the same                                               |
import type { RuleCall } from "../../leases/lease.ts";
import { ruleHoldsOf } from "../../leases/lease_store.ts";
import { endRuleCalls, rulesHaveLeased } from "../../leases/rule_leases.ts";
import { probeEnvironments } from "../../platform/process/processes.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/table.ts";
import { findHookAgent, type HookAgent } from "../attribution/hook_agent.ts";
import { callId, type HookCall, ownerOf } from "../call.ts";
import { idsOf } from "./party.ts";

/** Takes the calls that an event ends off the agent's leases. Returns whether there were any. */
export async function endCalls(tx: Transaction, call: HookCall, found: HookAgent): Promise<boolean> {
  const { agentEvent } = call.event;
  if (!rulesHaveLeased(tx) || ["tool", "busy", "blocked"].includes(agentEvent.type)) return false;
  let some = false;
  for (const hold of await ruleHoldsOf(tx, idsOf(found), call.caller.env)) {
    const ended = endedBy(call, ownerOf(call, found), hold.rule.calls);
    if (ended.length > 0) endRuleCalls(tx, hold, ended, (each) => runsOn(call, each));
    some ||= ended.length > 0;
  }
  return some;
}

/** Ends the call that an event is about, and does nothing else: the call has failed, or will not run after all. */
export async function endCall(store: Store, call: HookCall): Promise<void> {
  const { agentEvent } = call.event;
  if (!("call" in agentEvent) || !agentEvent.call || !await store.read(rulesHaveLeased)) return;
  const lost: HookCall = { ...call, event: { ...call.event, agentEvent: { type: "toolLost", call: agentEvent.call } } };
  await store.transact(async (tx) => {
    const found = await findHookAgent(tx, lost, undefined);
    if (typeof found === "object") await endCalls(tx, lost, found);
  });
}

/** Whether the command of a call that an event ends has gone to the background. */
function runsOn({ event: { agentEvent }, harness }: HookCall, { id }: RuleCall): boolean {
  if (agentEvent.type === "toolDone") return Boolean(agentEvent.call?.background) && callId(agentEvent.call!) === id;
  return harness.callVariable !== undefined && probeEnvironments(`${harness.callVariable}=${id}\0`) === "alive";
}

function endedBy(
  { event: { agentEvent, turn, log }, harness }: HookCall,
  owner: string,
  all: RuleCall[],
): RuleCall[] {
  const calls = all.filter((call) => call.owner === owner);
  switch (agentEvent.type) {
    case "toolDone":
    case "toolLost": {
      const id = agentEvent.call && callId(agentEvent.call);
      // Calls that do the same may share an id.
      const done = calls.find((call) => call.id === id);
      return calls.filter((call) => id === undefined || call === done || (log && harness.hasResult?.(log, call.id)));
    }
    case "prompt":
      return calls.filter((call) => harness.announcesQueuedPrompts ? call.turn !== turn : harness.stopsBeforeQueue);
    case "stop":
    case "interrupt":
    case "end":
      return calls;
    default:
      return [];
  }
}
