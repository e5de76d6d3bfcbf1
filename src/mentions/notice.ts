import { listPaneNames } from "../agents/identity/pane_names.ts";
import type { Identity } from "../agents/identity/identity.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { readPolicy } from "../agents/registry/policy.ts";
import { agentInPane, findAgent } from "../agents/registry/records.ts";
import type { Env } from "../platform/env.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { enqueue, type Mention, type MentionBody } from "./outbox.ts";
import { agentAddress, paneAddress, type Recipient } from "./recipient.ts";

/** A wait before a notice is delivered, with its reason. */
export interface Delay {
  ms: number;
  reason: string;
}

/**
 * Files a letter for one identity, whatever its text mentions: the answer to its question, or word that its lease was
 * broken. Nobody else is ever taken for it. Returns nothing if it has neither a record nor a pane.
 */
export async function fileNotice(
  tx: Transaction,
  env: Env,
  to: Identity,
  letter: MentionBody,
  delay?: Delay,
): Promise<Mention[]> {
  const recipient = await recipientFor(tx, env, to);
  if (!recipient) return [];
  const mention = {
    seq: letter.seq,
    recipient,
    postedAt: tx.now,
    dueAt: tx.now + (delay?.ms ?? 0),
    reason: delay?.reason,
  };
  enqueue(tx, letter, [mention]);
  return [mention];
}

/** Where a notice for an identity would go now, if anywhere. */
export async function recipientFor(
  reader: Reader,
  env: Env,
  { name, job, pid }: Identity,
): Promise<Recipient | undefined> {
  const policy = readPolicy(env);
  // A job's run never names a pane, so a pane of that name is somebody else's.
  const aliases = (job ? [] : await listPaneNames(reader))
    .filter((alias) => alias.name === name && !hasExited(alias, env))
    .sort((a, b) => b.at - a.at);
  // Of several under one name, the pid says which is meant.
  const exact = aliases.find(({ place, process }) => place.id === pid || String(process?.pid) === pid);
  const named = exact ? undefined : await findAgent(reader, name, policy);
  const alias = named ? undefined : exact ?? aliases[0];
  const agent = alias ? await agentInPane(reader, alias.place, policy) : named;
  if (agent) return { address: agentAddress(agent.id), name, agent: agent.id, place: agent.place };
  return alias && { address: paneAddress(alias.place), name, place: alias.place, fromShell: alias.fromShell };
}
