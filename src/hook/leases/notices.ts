import { realPath } from "../../files/disk.ts";
import { changedPaths, stepsOfCall, trackedSteps } from "../../files/steps_of_call.ts";
import { readLeases } from "../../leases/lease_store.ts";
import { type Due, dueFor, listWants, settleWants, type Want } from "../../leases/notices/wants.ts";
import type { Transaction } from "../../store/table.ts";
import type { HookAgent } from "../attribution/hook_agent.ts";
import { cwdOf, type HookCall } from "../call.ts";
import { fileResource } from "../denial.ts";
import { idsOf } from "./party.ts";

/**
 * Brings the notices of what an agent was denied up to date, before it is given its news. So it needs no daemon to hear
 * of a lease that has merely lapsed. Returns whether anything changed.
 */
export async function settleOwnWants(tx: Transaction, call: HookCall, found: HookAgent): Promise<boolean> {
  if (!["prompt", "toolDone", "stop"].includes(call.event.agentEvent.type)) return false;
  const wants = (await Promise.all(idsOf(found).map((id) => listWants(tx, id)))).flat();
  if (wants.length === 0) return false;
  const leases = await readLeases(tx, call.caller.env);
  const written = filesWritten(call);
  const isMet = ({ resources }: Want): boolean => resources.some((resource) => written.includes(resource));
  const due = [
    ...wants.filter(isMet).map((want): Due => ({ want, action: "forget" })),
    ...await dueFor(tx, wants.filter((want) => !isMet(want)), leases),
  ];
  await settleWants(tx, due, () => found.agent);
  return due.length > 0;
}

/** An edit needs no lease, so only the edit itself shows that the agent got its file. */
function filesWritten(call: HookCall): string[] {
  const { agentEvent } = call.event;
  if (agentEvent.type !== "toolDone" || !agentEvent.call) return [];
  const steps = stepsOfCall(agentEvent.call, { cwd: realPath(cwdOf(call)), env: call.caller.env });
  return trackedSteps(steps).flatMap(changedPaths).map(fileResource);
}
