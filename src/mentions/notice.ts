import { listPaneNames } from "../agents/identity/pane_names.ts";
import type { Identity } from "../agents/identity/identity.ts";
import { paneIdIn } from "../agents/identity/record_ids.ts";
import { type Agent, withFormerIds } from "../agents/registry/agent.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { agentInPane, findAgent } from "../agents/registry/records.ts";
import { samePane } from "../panes/pane.ts";
import type { Reader, Transaction } from "../store/table.ts";
import { enqueue, type Mention, type MentionBody, type MentionBus } from "./outbox.ts";
import { agentAddress, paneAddress, type Recipient } from "./recipient.ts";

/** What it takes to tell which agents are live. */
export type NoticeSettings = Pick<MentionBus, "env" | "policy">;

/** A wait before a notice is delivered, with its reason. */
export interface Delay {
  ms: number;
  reason: string;
}

/**
 * Files a mention for one identity, whatever its text mentions: the answer to its question, or word that its lease was
 * broken. Nobody else is ever taken for it. Returns nothing if it has neither a record nor a pane.
 */
export async function fileNotice(
  tx: Transaction,
  settings: NoticeSettings,
  to: Identity,
  mentionBody: MentionBody,
  delay?: Delay,
): Promise<Mention[]> {
  const recipient = await recipientFor(tx, settings, to);
  if (!recipient) return [];
  const mention = {
    seq: mentionBody.seq,
    recipient,
    postedAt: tx.now,
    dueAt: tx.now + (delay?.ms ?? 0),
    reason: delay?.reason,
  };
  enqueue(tx, mentionBody, [mention]);
  return [mention];
}

/** Where a notice for an identity would go now, if anywhere. */
export async function recipientFor(
  reader: Reader,
  { env, policy }: NoticeSettings,
  { name, job, pid, pane }: Identity,
): Promise<Recipient | undefined> {
  const ofAgent = ({ id, place }: Agent): Recipient => ({ address: agentAddress(id), name, agent: id, place });
  const occupant = pane && await agentInPane(reader, pane, policy);
  if (occupant && withFormerIds(occupant.id, occupant).includes(name)) return ofAgent(occupant);
  // A job's run never names a pane, so a pane of that name is somebody else's.
  const paneNames = (job ? [] : await listPaneNames(reader))
    .filter((paneName) => paneName.name === name && !hasExited(paneName, env))
    .sort((a, b) => b.at - a.at);
  // Several panes may have this name. The holder's pane, else its pid, says which is meant.
  const exact = paneNames.find(({ place, process }) =>
    pane ? samePane(place, pane) : place.id === pid || String(process?.pid) === pid
  );
  // A name that is only a pane's id says nothing of an agent in any other pane.
  if (pane && !exact && paneIdIn(name)) return undefined;
  const named = exact ? undefined : await findAgent(reader, name, policy);
  const paneName = named ? undefined : exact ?? paneNames[0];
  const agent = paneName ? await agentInPane(reader, paneName.place, policy) : named;
  if (agent) return ofAgent(agent);
  return paneName &&
    { address: paneAddress(paneName.place), name, place: paneName.place, fromShell: paneName.fromShell };
}
