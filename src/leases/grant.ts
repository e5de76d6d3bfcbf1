import { type NewPaneName, sign } from "../agents/identity/naming.ts";
import type { AliveCondition } from "../agents/identity/alive_condition.ts";
import { BusError } from "../platform/errors.ts";
import { byteLength } from "../platform/limits.ts";
import type { Transaction } from "../store/table.ts";
import { openThreadOrGlobal } from "../threads/catalog.ts";
import { type Destination, threadToWrite } from "../threads/destination.ts";
import type { Message } from "../threads/message.ts";
import { appendMessage } from "../threads/messages.ts";
import type { Thread } from "../threads/thread.ts";
import { indexLinks, nextHoldId } from "./hold_index.ts";
import type { Claimant, Hold, RuleHold, Wrapper } from "./lease.ts";
import { displaceOverdue, dropHold, forgetLoss, lossesOf, saveHold, type Swept } from "./lease_store.ts";
import type { Nearby } from "./nearby.ts";
import { fileHolding } from "./notices/holdings.ts";
import { extendHold, type Step } from "./rules.ts";

// A reason is stored twice for each resource, in its hold and in its message, and a commit has room for 800 KiB.
const MAX_REASONS_KIB = 400;

/** A claimant with the terms that it asks for. */
export interface Claim extends Claimant {
  /** Milliseconds; 0 never lapses. Absent, a new hold never lapses and an old one gets the length it had. */
  ttl?: number;
  why: string;
  destination: Destination;
  /** The name that the claim gives to its pane. */
  paneName?: NewPaneName;
  /** The wrapper that claims. Absent for a bare claim. */
  wrapper?: Wrapper;
  /** Ends a bare claim when its agent is proved gone. */
  whileAlive?: AliveCondition;
  /** Shows when the agent of a bare claim with no other end is gone. */
  signs?: AliveCondition;
}

/** Refuses a claim whose reasons, one for each resource, cannot fit in one commit. */
export function checkReasons(reasons: string[]): void {
  if (reasons.reduce((bytes, why) => bytes + byteLength(why), 0) <= MAX_REASONS_KIB * 1024) return;
  const limit = `the limit of ${MAX_REASONS_KIB} KiB`;
  throw new BusError("too_large", `--why, counted once for each of ${reasons.length} resources, is over ${limit}`, {
    hint: "shorten it, or name fewer resources",
  });
}

/** Writes the holds of a granted claim, each with its message. Returns them in the order of the resources. */
export async function recordGrant(
  tx: Transaction,
  claim: Claim,
  steps: Step[],
  leases: Nearby & Swept,
): Promise<Hold[]> {
  const holds: Hold[] = [];
  const fresh: Hold[] = [];
  sign(tx, claim.paneName);
  for (const step of steps) {
    if (step.action === "keep" && step.hold.rule && !claim.wraps) {
      fresh.push(await replaceRuleHold(tx, claim, step.hold as RuleHold, fresh[0]?.token));
      holds.push(fresh.at(-1)!);
    } else if (step.action === "grant") {
      fresh.push(await grant(tx, claim, step, fresh[0]?.token));
      holds.push(fresh.at(-1)!);
    } else if (step.action === "nest") holds.push(nest(tx, claim, step.hold));
    else holds.push(claim.wraps ? step.hold : await extend(tx, claim, step.hold));
  }
  // A hold that is extended with no --why keeps the one it had.
  checkReasons(holds.map(({ why }) => why));
  displaceOverdue(tx, leases, holds.filter((_, index) => steps[index]!.action !== "keep"));
  for (const hold of holds) indexLinks(tx, hold, leases.paths.filesOf(hold.resource));
  await Promise.all(holds.map((hold) => fileHolding(tx, hold)));
  // A wrapper leaves the losses alone: another wrapper of its name may still have to read why its lease ended.
  await Promise.all((claim.wrapper ? [] : fresh).map(async ({ resource, holder }) => {
    for (const { slot } of await lossesOf(tx, resource, holder, leases.lost)) forgetLoss(tx, resource, slot);
  }));
  return holds;
}

/** All the resources of one claim share the first one's token, so that a command needs only one. */
async function grant(
  tx: Transaction,
  claim: Claim,
  step: Pick<Hold, "resource" | "slot">,
  token?: number,
): Promise<Hold> {
  const { resource, slot } = step;
  const { holder, why, slots, wrapper: run, whileAlive: tie, signs } = claim;
  const thread = await threadToWrite(tx, claim.destination);
  const terms = { ...newTerms(tx, claim), resource, holder, why, slots, slot, run, tie, signs, thread: thread.id };
  const message = writeClaim(tx, thread, terms);
  const hold = { ...terms, token: token ?? message.seq };
  saveHold(tx, hold);
  return hold;
}

/** A claim takes the place of its agent's lease by a rule. The calls that still run keep the resource to their end. */
async function replaceRuleHold(tx: Transaction, claim: Claim, ruled: RuleHold, token?: number): Promise<Hold> {
  dropHold(tx, ruled);
  const hold = await grant(tx, { ...claim, slots: ruled.slots }, ruled, token);
  const calls = ruled.rule.calls.map((call) => ({ ...call, lingers: false }));
  // The later id makes the claim the first hold of its lease, which is the one that is shown, extended and released.
  if (calls.length > 0) {
    saveHold(tx, { ...ruled, id: nextHoldId(tx), token: hold.token, rule: { ...ruled.rule, calls, keptUntil: 0 } });
  }
  return hold;
}

/** Adds a wrapper's hold to its holder's bare claim. That claim is in the log already, so this writes no message. */
function nest(tx: Transaction, claim: Claim, bare: Hold): Hold {
  const hold = {
    ...bare,
    ...newTerms(tx, claim),
    why: claim.why || bare.why,
    run: claim.wrapper,
    tie: undefined,
    rule: undefined,
  };
  saveHold(tx, hold);
  return hold;
}

async function extend(tx: Transaction, claim: Claim, old: Hold): Promise<Hold> {
  const hold = { ...extendHold(old, claim, tx.now), tie: claim.whileAlive ?? old.tie, signs: claim.signs ?? old.signs };
  writeClaim(tx, await openThreadOrGlobal(tx, hold.thread), hold);
  saveHold(tx, hold);
  return hold;
}

function newTerms(tx: Transaction, { ttl = 0 }: Claim): Pick<Hold, "id" | "since" | "claimedAt" | "ttl" | "expiresAt"> {
  return { id: nextHoldId(tx), since: tx.now, claimedAt: tx.now, ttl, expiresAt: ttl > 0 ? tx.now + ttl : undefined };
}

function writeClaim(
  tx: Transaction,
  thread: Thread,
  { holder, why, resource, expiresAt }: Omit<Hold, "token">,
): Message {
  return appendMessage(tx, thread, { kind: "claim", by: holder, body: why, resource, expiresAt });
}
