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
import { outsideLock, withSlowWork } from "../../store/outside_lock.ts";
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
    const ended = await endedBy(tx, call, hold.rule.calls.filter(({ owner }) => owner === ownerOf(call, found)));
    const runningOn = await runningOnOf(tx, call, ended);
    if (ended.length > 0) endRuleCalls(tx, hold, ended, (each) => runningOn.includes(each));
    some ||= ended.length > 0;
  }
  // Done twice, this would also end a second call with the same id.
  if (some) await call.ticket.note(tx, { callsEnded: true });
  return some;
}

/** Ends the call that an event is about, and does nothing else: the call has failed, or will not run after all. */
export async function endCall(store: Store, call: HookCall): Promise<void> {
  const { agentEvent } = call.event;
  if (!("call" in agentEvent) || !agentEvent.call || !await store.read(rulesHaveLeased)) return;
  const lost: HookCall = { ...call, event: { ...call.event, agentEvent: { type: "toolLost", call: agentEvent.call } } };
  await withSlowWork(store).transact(async (tx) => {
    const found = await findHookAgent(tx, lost, undefined);
    if (typeof found === "object") await endCalls(tx, lost, found);
  });
}

/** Those of the calls that an event ends whose commands have gone to the background. */
async function runningOnOf(
  tx: Transaction,
  { event: { agentEvent }, harness: { callVariable } }: HookCall,
  ended: RuleCall[],
): Promise<RuleCall[]> {
  if (agentEvent.type === "toolDone") {
    return ended.filter(({ id }) => agentEvent.call?.background && callId(agentEvent.call) === id);
  }
  if (callVariable === undefined) return [];
  const isRunning = (id: string): boolean => probeEnvironments(`${callVariable}=${id}\0`) === "alive";
  const runs = await outsideLock(tx, "runs", ended.map(({ id }) => id), isRunning);
  return ended.filter(({ id }) => runs.get(id));
}

async function endedBy(
  tx: Transaction,
  { event: { agentEvent, turn, log }, harness }: HookCall,
  calls: RuleCall[],
): Promise<RuleCall[]> {
  switch (agentEvent.type) {
    case "toolDone":
    case "toolLost": {
      const id = agentEvent.call && callId(agentEvent.call);
      if (id === undefined) return calls;
      // Calls that do the same may share an id.
      const done = calls.find((call) => call.id === id);
      const others = log && harness.hasResult ? calls.filter((call) => call !== done).map((call) => call.id) : [];
      const logged = await outsideLock(tx, "logged", others, (other) => harness.hasResult!(log!, other));
      return calls.filter((call) => call === done || logged.get(call.id));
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
