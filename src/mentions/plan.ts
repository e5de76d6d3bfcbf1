import type { Identity } from "../agents/identity/identity.ts";
import { AGENT_MARKS } from "../harnesses/variables.ts";
import { currentPane } from "../panes/current_pane.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import { formatDuration } from "../platform/duration.ts";
import { firstSet } from "../platform/env.ts";
import { byteLength } from "../platform/limits.ts";
import type { Caller } from "../platform/process/caller.ts";
import type { Transaction } from "../store/table.ts";
import { findCandidates } from "./candidates.ts";
import { enqueue, type Mention, type MentionBody, type MentionBus } from "./outbox.ts";
import { pace } from "./pacing.ts";
import { foldName } from "./parse.ts";
import type { Recipient } from "./recipient.ts";
import { isSender, type Resolution, resolveMentions } from "./resolve.ts";

// A post is a single commit, with a mention and a reply count per recipient. The message also stores every address.
const MAX_RECIPIENTS = 200;
const MAX_ADDRESS_BYTES = 24 * 1024;

/** Whom a message will go to. */
export interface Plan extends Resolution {
  /** The sender's address if it is an agent. A person is never slowed. */
  agentAddress?: string;
  /** Whatever else the poster should know. */
  warnings: string[];
}

/** Finds whom the names in a message reach. `workspace` is that of the thread it goes to. */
export async function planMentions(
  bus: MentionBus,
  { names, by, caller, workspace }: {
    names: string[];
    by: Identity;
    caller: Caller;
    workspace: WorkspaceRef | undefined;
  },
): Promise<Plan> {
  const { candidates, unasked } = await findCandidates(bus, workspace);
  const sender = { name: by.name, place: currentPane(caller.env) };
  const resolution = resolveMentions(names, candidates, sender, workspace !== undefined);
  const own =
    candidates.find((candidate) => candidate.names.includes(foldName(by.name)) && isSender(candidate, sender)) ??
      candidates.find((candidate) => isSender(candidate, sender));
  const isAgent = own && (!own.recipient.fromShell || firstSet(caller.env, ...AGENT_MARKS));
  const agentAddress = isAgent ? own.recipient.address : undefined;
  const dropped = resolution.recipients.splice(howManyFit(resolution.recipients, agentAddress));
  const tooMany = dropped.length > 0
    ? [`could not tell ${dropped.length} more: one message reaches ${resolution.recipients.length}`]
    : [];
  return { ...resolution, agentAddress, warnings: [...unasked, ...tooMany] };
}

function howManyFit(recipients: Recipient[], sender: string | undefined): number {
  let bytes = 0;
  return recipients.slice(0, MAX_RECIPIENTS)
    .filter(({ address }) => (bytes += byteLength(JSON.stringify([address, sender]))) <= MAX_ADDRESS_BYTES).length;
}

/** Files the mentions of a plan, in the transaction of their message. */
export async function fileMentions(tx: Transaction, plan: Plan, mentionBody: MentionBody): Promise<Mention[]> {
  const mentions: Mention[] = [];
  for (const recipient of plan.recipients) {
    const dueAt = plan.agentAddress ? await pace(tx, plan.agentAddress, recipient.address) : tx.now;
    const reason = dueAt > tx.now
      ? `slowed by ${formatDuration(dueAt - tx.now)}, since you two keep answering each other; stop if this is a loop`
      : undefined;
    const expiresAt = mentionBody.event?.expiresAt;
    mentions.push({ seq: mentionBody.seq, recipient, postedAt: tx.now, dueAt, reason, expiresAt });
  }
  enqueue(tx, mentionBody, mentions);
  return mentions;
}
