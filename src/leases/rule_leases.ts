// The lease that a rule takes for an agent's calls. It writes nothing to a thread.
//
// | The agent…                                  | Its call                                                    |
// | ------------------------------------------- | ----------------------------------------------------------- |
// | holds the resource by a rule                | joins that hold                                             |
// | runs inside a `thread with` that holds it   | runs on that lease                                          |
// | holds it by a claim that cannot lapse       | the same                                                    |
// | holds it by another claim or `thread with`  | adds a hold to that lease, which lasts as long as the call  |
// | would be granted a claim                    | gets a new lease                                            |
// | would be refused one                        | is denied, and takes none of its resources                  |
import { type Agent, positionOf } from "../agents/registry/agent.ts";
import type { Env } from "../platform/env.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { GLOBAL } from "../threads/thread.ts";
import { findDeadlock, type Wait } from "./deadlock.ts";
import { runningCalls } from "./ending.ts";
import { nextHoldId } from "./hold_index.ts";
import type { Hold, Leases, RuleCall, RuleHold } from "./lease.ts";
import { displaceOverdue, dropHold, saveHold } from "./lease_store.ts";
import { sweepLeasesNear } from "./nearby.ts";
import { holdingOf, saveHolding } from "./notices/holdings.ts";
import { withdrawFreeNotices } from "./notices/wants.ts";
import { belongsTo, decideFor, type Party } from "./party.ts";
import { holdsOn } from "./resource.ts";
import type { Granted, Refused, Step } from "./rules.ts";

const RULE_HOLDS = "rule_hold";
const MAX_CALLS = 64;

/** A resource that a rule takes for a call. */
export interface Need extends Pick<RuleCall, "ttl" | "lingers"> {
  resource: string;
  slots: number;
  /** The tool or the command that matched. */
  what: string;
}

/** A need that cannot be met now, with the cycle that queueing for it would close. */
export type Unmet = Refused & { need: Need; cycle?: Wait[] };

/** A call that is about to run. */
export interface Use {
  party: Party;
  agent: Agent;
  call: Pick<RuleCall, "id" | "owner" | "turn">;
  needs: Need[];
}

type Lease = Pick<Hold, "resource" | "holder" | "token" | "slots" | "slot" | "since">;

/** Whether a rule has ever taken a lease on this bus. Asking costs no read. */
export function rulesHaveLeased(reader: Reader): boolean {
  return reader.counter(RULE_HOLDS) > 0;
}

/** The first of `needs` that the party would be refused. */
export function firstUnmet(leases: Leases, party: Party, needs: Need[]): Unmet | undefined {
  for (const need of needs) {
    const decision = decideFor(leases, party, need);
    if (decision.granted) continue;
    const claim = { resources: [need.resource], slots: need.slots, wraps: false, inside: party.inside };
    return { ...decision, need, cycle: findDeadlock(leases, { ...claim, holder: party.holders[0]! }) };
  }
  return undefined;
}

/** Takes all that a call needs, or else nothing. */
export async function takeRuleLeases(tx: Transaction, use: Use, env: Env): Promise<Unmet | undefined> {
  const { party, agent, needs } = use;
  const leases = await sweepLeasesNear(tx, needs.map(({ resource }) => resource), env);
  const unmet = firstUnmet(leases, party, needs);
  if (unmet) return unmet;
  const granted: Hold[] = [];
  for (const need of needs) {
    const own = holdsOn(need.resource, leases.holds).filter((hold) => belongsTo(party, hold));
    const [ruled, claimed] = [own.find(({ rule }) => rule), own.find(({ rule }) => !rule)];
    if (!ruled && claimed && outlastsCalls(claimed, party)) continue;
    const hold = ruled ?? newHold(tx, use, claimed ?? newLease(tx, leases, party, need));
    if (!ruled && !claimed) granted.push(hold);
    const { ttl, what } = need;
    // The claim's release should free the resource.
    const lingers = need.lingers && !claimed;
    const call = { ...use.call, position: positionOf(agent), ttl, lingers };
    const calls = [...await runningCalls(tx, hold), call].slice(-MAX_CALLS);
    const keptUntil = Math.max(hold.rule?.keptUntil ?? 0, lingers ? tx.now + ttl : 0);
    const rule = { agent: agent.id, calls, keptUntil };
    saveHold(tx, { ...hold, why: `for ${what}`, claimedAt: tx.now, ttl, expiresAt: undefined, rule });
  }
  displaceOverdue(tx, leases, granted);
  for (const hold of granted) saveHolding(tx, holdingOf(hold));
  await withdrawFreeNotices(tx, granted, env);
  return undefined;
}

/** Takes `ended` calls off a rule's hold. After the last, the hold ends or runs out its time. One that `runsOn` lingers. */
export function endRuleCalls(
  tx: Transaction,
  hold: RuleHold,
  ended: RuleCall[],
  runsOn: (call: RuleCall) => boolean,
): void {
  const calls = hold.rule.calls.filter((call) => !ended.includes(call));
  const lingering = ended.filter((call) => call.lingers || runsOn(call)).map(({ ttl }) => tx.now + ttl);
  const keptUntil = Math.max(hold.rule.keptUntil, ...lingering);
  const expiresAt = calls.length > 0 ? undefined : keptUntil;
  if (expiresAt !== undefined && expiresAt <= tx.now) dropHold(tx, hold);
  else saveHold(tx, { ...hold, expiresAt, rule: { ...hold.rule, calls, keptUntil } });
}

function outlastsCalls({ run, expiresAt }: Hold, { inside }: Party): boolean {
  return run ? inside.includes(run.id) : expiresAt === undefined;
}

/** The terms of a lease for a need that is met, and that the party does not hold yet. */
function newLease(tx: Transaction, leases: Leases, party: Party, need: Need): Lease {
  const { slot } = (decideFor(leases, party, need) as Granted).steps[0] as Step & { action: "grant" };
  return {
    resource: need.resource,
    holder: party.holders[0]!,
    token: tx.next("seq"),
    slots: need.slots,
    slot,
    since: tx.now,
  };
}

function newHold(tx: Transaction, { agent }: Use, { resource, holder, token, slots, slot, since }: Lease): Hold {
  tx.next(RULE_HOLDS);
  return {
    ...{ id: nextHoldId(tx), resource, holder, token, slots, slot, since },
    ...{ why: "", thread: GLOBAL, claimedAt: tx.now, ttl: 0 },
    tie: { processes: agent.process ? [agent.process] : [], record: { id: agent.id, position: positionOf(agent) } },
    rule: { agent: agent.id, calls: [], keptUntil: 0 },
  };
}
