import type { SessionMemory } from "../../agents/registry/session_memory.ts";
import { realPath } from "../../files/disk.ts";
import { changedPaths, stepsOfCall, trackedSteps } from "../../files/steps_of_call.ts";
import type { AgentEvent } from "../../harnesses/harness.ts";
import { takeHolderNotices } from "../../leases/notices/holders.ts";
import {
  dueFor,
  isAwaited,
  leasesFor,
  listWants,
  movesOn,
  settleWants,
  type Want,
} from "../../leases/notices/wants.ts";
import { isPathResource } from "../../leases/paths/name.ts";
import { outsideLock } from "../../store/outside_lock.ts";
import type { Transaction } from "../../store/table.ts";
import type { HookAgent } from "../attribution/hook_agent.ts";
import { callId, cwdOf, type HookCall } from "../call.ts";
import { fileResource } from "../denial.ts";
import { idsOf } from "./party.ts";

/**
 * Brings the notices of what an agent was denied up to date, before it is given its news. So it needs no daemon to hear
 * of a lease that has merely lapsed. A new conversation wants nothing. Returns whether anything changed.
 */
export async function settleOwnWants(tx: Transaction, call: HookCall, found: HookAgent): Promise<boolean> {
  const { agentEvent, subagent } = call.event;
  const isOwn = found.role === "own" && !subagent;
  const startsBlank = isOwn && agentEvent.type === "start" && Boolean(agentEvent.blank);
  if (!startsBlank && !["prompt", "toolDone", "stop"].includes(agentEvent.type)) return false;
  const wants = await wantsOf(tx, found);
  if (wants.length === 0) return false;
  const written = wants.some(({ resources }) => resources.some(isPathResource)) ? await filesWritten(tx, call) : [];
  const isOver = ({ resources }: Want): boolean => startsBlank || resources.some((each) => written.includes(each));
  const open = wants.filter((want) => !isOver(want));
  const due = await dueFor(tx, open, await leasesFor(tx, open, call.caller.env), isOwn && agentEvent.type !== "stop");
  for (const want of wants.filter((each) => !due.some((other) => other.want === each))) {
    if (isOver(want)) due.push({ want, action: "forget" });
    else if (isOwn && agentEvent.type === "prompt" && movesOn(want, tx.now)) due.push({ want, action: "moveOn" });
  }
  await settleWants(tx, due, () => found.agent);
  return due.length > 0;
}

/**
 * Takes what an agent should hear of its own leases at an event. An agent that would come to rest while it waits for
 * something hears too, and its turn goes on: those who wait for its leases may be the ones that it waits for.
 */
export async function holderNotices(
  tx: Transaction,
  { caller: { env }, policy }: HookCall,
  found: HookAgent,
  { agentEvent, memory }: { agentEvent: AgentEvent; memory: SessionMemory },
): Promise<string[]> {
  const hears = agentEvent.type === "stop"
    ? agentEvent.canContinue && (await wantsOf(tx, found)).some(isAwaited)
    : agentEvent.type === "prompt" || (agentEvent.type === "toolDone" && !memory.delegations);
  return hears && found.agent ? await takeHolderNotices(tx, { env, policy }, found.agent) : [];
}

async function wantsOf(tx: Transaction, found: HookAgent): Promise<Want[]> {
  return (await Promise.all(idsOf(found).map((id) => listWants(tx, id)))).flat();
}

/** An edit needs no lease, so only the edit itself shows that the agent got its file. */
async function filesWritten(tx: Transaction, call: HookCall): Promise<string[]> {
  const { agentEvent } = call.event;
  const done = agentEvent.type === "toolDone" && agentEvent.call;
  if (!done) return [];
  const written = await outsideLock(tx, "written", [callId(done)], async () => {
    const site = { cwd: realPath(cwdOf(call)), env: call.caller.env };
    return trackedSteps(await stepsOfCall(done, site, call.loadShellReader)).flatMap(changedPaths).map(fileResource);
  });
  return written.get(callId(done))!;
}
