import type { Identity } from "../agents/identity/identity.ts";
import { isInTurn } from "../agents/registry/agent.ts";
import { storedAgent } from "../agents/registry/records.ts";
import { hasEnded } from "./while_alive.ts";
import { DAY } from "../platform/duration.ts";
import type { Env } from "../platform/env.ts";
import { isAwake, probeEnvironments, probeProcess } from "../platform/process/processes.ts";
import type { Reader } from "../store/table.ts";
import type { Hold, QueueEntry, RuleCall, Wrapper } from "./lease.ts";

/**
 * How long a lease outlasts its expiry while the wrapper that renews it is seen to run. A renewal is a write, and
 * waits its turn behind every other writer, among them the claim that would take the lease.
 */
export const OVERTIME_MS: number = 10_000;

// How long the overdue hold of a wrapper that cannot be seen from here is kept for it.
const KEEP_OVERDUE_MS = 30 * DAY;

/** How a hold came to end without a release. */
export type Ending = { how: "lapsed" | "died"; at: number } | { how: "broken"; at: number; by: Identity; why: string };

/** How a stored hold has ended by now, if it has. Death counts only when it is proved. */
export async function endingOf(reader: Reader, hold: Hold, env: Env): Promise<Ending | undefined> {
  const { expiresAt = Infinity, run } = hold;
  if (expiresAt <= reader.now) {
    const renewalIsComing = reader.now < expiresAt + OVERTIME_MS && run?.renews && run.wrapper &&
      isAwake(run.wrapper, env);
    return renewalIsComing ? undefined : { how: "lapsed", at: expiresAt };
  }
  if (hold.rule && hold.rule.keptUntil <= reader.now && (await runningCalls(reader, hold)).length === 0) {
    return { how: "lapsed", at: hold.rule.keptUntil || reader.now };
  }
  const dead = run ? wrapperIsDead(run, env) : hold.tie && await hasEnded(reader, hold.tie, env);
  return dead ? { how: "died", at: reader.now } : undefined;
}

/**
 * Whether a hold that has lapsed is *overdue*: its wrapper may only be asleep or stalled. An overdue hold keeps nobody
 * out, but stays stored, so that the wrapper can renew it unless somebody is granted the resource first.
 */
export function isOverdue({ run }: Hold, { how, at }: Ending, now: number, env: Env): boolean {
  if (how !== "lapsed" || !run?.renews || now - at >= KEEP_OVERDUE_MS) return false;
  return !run.wrapper || probeProcess(run.wrapper, env) !== "dead";
}

/** The calls of a rule's hold that may still run. No call outlives a rest of its agent, whether or not a hook told of it. */
export async function runningCalls(reader: Reader, { rule, claimedAt }: Hold): Promise<RuleCall[]> {
  if (!rule?.calls.length) return [];
  const agent = await storedAgent(reader, rule.agent);
  // A record that was renamed or removed can tell of no rest.
  if (!agent) return rule.calls.filter(({ ttl }) => claimedAt + ttl > reader.now);
  return rule.calls.filter((call) => !agent.reached.some(([state, at]) => at > call.position && !isInTurn(state)));
}

/** Whether a stored queue entry still counts. */
export function entryIsLive(entry: QueueEntry, now: number, env: Env): boolean {
  return entry.expiresAt > now && !(entry.waiter && probeProcess(entry.waiter, env) === "dead");
}

function wrapperIsDead({ id, wrapper, command }: Wrapper, env: Env): boolean {
  if (!wrapper || probeProcess(wrapper, env) !== "dead") return false;
  // The wrapper may have died after it started the command and before it recorded that. The command's variables hold the id.
  return (command ? probeProcess(command, env) : probeEnvironments(id)) === "dead";
}
