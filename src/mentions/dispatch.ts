import type { Identity } from "../agents/identity.ts";
import { currentPane } from "../panes/pane.ts";
import type { WorkspaceRef } from "../panes/workspace.ts";
import { formatDuration } from "../platform/duration.ts";
import { type Env, firstSet } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { gatherAudience } from "./audience.ts";
import { deliver, type Delivery } from "./deliver.ts";
import { enqueue, isDue, type Letter, listMentions, type Mention } from "./outbox.ts";
import { pace } from "./pacing.ts";
import type { Recipient } from "./recipient.ts";
import { isSender, type Resolution, resolveMentions } from "./resolve.ts";

// One commit holds a mention and an exchange for each.
const MOST_RECIPIENTS = 200;
const SET_BY_AGENTS = ["CLAUDECODE", "CODEX_THREAD_ID", "GEMINI_CLI", "OPENCODE"];

/** Whom a message will go to. */
export interface Plan extends Resolution {
  /** The sender's address if it is an agent. A person is never slowed. */
  agentAddress?: string;
  /** Whatever else the poster should know. */
  warnings: string[];
}

/** What became of one recipient's mention, as its poster is told. */
export type Outcome = Delivery & { recipient: Recipient };

/** Finds whom the names in a message reach. `workspace` is that of the thread it goes to. */
export async function planMentions(
  store: Store,
  env: Env,
  { names, by, workspace }: { names: string[]; by: Identity; workspace: WorkspaceRef | undefined },
): Promise<Plan> {
  const { candidates, unasked } = await gatherAudience(store, env, workspace);
  const sender = { name: by.name, place: currentPane(env) };
  const resolution = resolveMentions(names, candidates, sender, workspace !== undefined);
  const own =
    candidates.find((candidate) => candidate.names.includes(by.name.toLowerCase()) && isSender(candidate, sender)) ??
      candidates.find((candidate) => isSender(candidate, sender));
  const isAgent = own && (!own.recipient.fromShell || firstSet(env, ...SET_BY_AGENTS));
  const dropped = resolution.recipients.splice(MOST_RECIPIENTS);
  const tooMany = dropped.length > 0
    ? [`could not tell ${dropped.length} more: one message reaches ${MOST_RECIPIENTS}`]
    : [];
  return {
    ...resolution,
    agentAddress: isAgent ? own.recipient.address : undefined,
    warnings: [...unasked, ...tooMany],
  };
}

/** Files the mentions of a plan, in the transaction of their message. */
export async function fileMentions(tx: Transaction, plan: Plan, letter: Letter): Promise<Mention[]> {
  const mentions: Mention[] = [];
  for (const recipient of plan.recipients) {
    const dueAt = plan.agentAddress ? await pace(tx, plan.agentAddress, recipient.address) : tx.now;
    const reason = dueAt > tx.now
      ? `slowed by ${formatDuration(dueAt - tx.now)}, since you two keep answering each other; stop if this is a loop`
      : undefined;
    mentions.push({ seq: letter.seq, recipient, postedAt: tx.now, dueAt, reason });
  }
  enqueue(tx, letter, mentions);
  return mentions;
}

/** Makes the first attempt at each mention of a message. Never throws. */
export function dispatch(store: Store, env: Env, mentions: Mention[]): Promise<Outcome[]> {
  return Promise.all(mentions.map(async (mention): Promise<Outcome> => {
    const { recipient, reason } = mention;
    if (reason !== undefined) return { recipient, outcome: "queued", reason };
    // What has waited goes first, so that the recipient reads in order.
    const filed = await store.read((reader) => listMentions(reader, recipient.address)).catch(() => []);
    for (const earlier of filed.filter((other) => other.seq < mention.seq && isDue(other, store.now()))) {
      if ((await deliver(store, env, earlier)).outcome === "queued") break;
    }
    return { recipient, ...await deliver(store, env, mention) };
  }));
}
