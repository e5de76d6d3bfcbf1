import { type NewPaneName, showName, sign } from "../agents/identity/naming.ts";
import type { Policy } from "../agents/registry/policy.ts";
import type { Mention } from "../mentions/outbox.ts";
import { mentionedNames } from "../mentions/parse.ts";
import type { fileMentions, Plan, planMentions } from "../mentions/plan.ts";
import type { Env } from "../platform/env.ts";
import { BusError, describeError } from "../platform/errors.ts";
import type { Caller } from "../platform/process/caller.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/table.ts";
import { type Destination, threadToRead, threadToWrite } from "./destination.ts";
import { standingFact } from "./facts/facts.ts";
import type { Draft, Message } from "./message.ts";
import { appendMessage } from "./messages.ts";
import type { Thread } from "./thread.ts";

/** A message that is in its thread. */
export interface Posted {
  message: Message;
  /** Whom it mentions. Absent if it mentions nobody. */
  plan?: Plan;
  /** Its mentions, which are in the outbox and have not been tried yet. */
  mentions: Mention[];
}

/** The code that finds and files mentions. It reads panes, so it is given only to a message that mentions somebody. */
export interface Planner {
  planMentions: typeof planMentions;
  fileMentions: typeof fileMentions;
}

/** Gives the {@link Planner}, which is the module `mentions/plan.ts`. */
export type LoadPlanner = () => Planner | Promise<Planner>;

/** Where a message goes, and what else commits with it. */
export interface PostOptions {
  env: Env;
  policy: Policy;
  caller: Caller;
  destination: Destination;
  loadPlanner: LoadPlanner;
  /** The name that the message gives to the pane that it is written from. */
  paneName?: NewPaneName;
  /** How long a fact stands, in milliseconds. */
  ttl?: number;
  alongside?: (tx: Transaction, message: Message, thread: Thread) => void | Promise<void>;
}

/** Writes a message into a thread, together with its mentions. Nothing about a mention can fail the post. */
export async function post(store: Store, draft: Draft, options: PostOptions): Promise<Posted> {
  const { env, destination, paneName, ttl, alongside } = options;
  const body = draft.body.trim();
  if (!body) throw new BusError("empty_message", "the message is empty", { hint: "give its text, or - to read stdin" });
  const names = mentionedNames(body);
  const planner = names.length > 0 ? await options.loadPlanner() : undefined;
  const plan = planner && await planFor(store, { names, by: draft.by }, { ...options, planner });
  const mentioned = plan?.recipients.map((recipient) => recipient.address);
  const { message, mentions } = await store.transact(async (tx) => {
    const { key } = draft;
    const thread = await threadToWrite(tx, destination);
    const ends = key === undefined ? undefined : (await standingFact(tx, thread, key))?.message.seq;
    const expiresAt = ttl === undefined ? undefined : tx.now + ttl;
    const message = appendMessage(tx, thread, { ...draft, body, mentioned, ends, expiresAt });
    sign(tx, paneName);
    await alongside?.(tx, message, thread);
    const event = draft.kind === "event" ? { key, expiresAt } : undefined;
    const mentionBody = { seq: message.seq, thread: message.thread, author: draft.by.name, body, event };
    return { message, mentions: planner && plan ? await planner.fileMentions(tx, plan, mentionBody) : [] };
  });
  await showName(paneName, env);
  return { message, plan, mentions };
}

async function planFor(
  store: Store,
  { names, by }: { names: string[]; by: Draft["by"] },
  options: PostOptions & { planner: Planner },
): Promise<Plan> {
  const { env, policy, caller, destination, planner } = options;
  const thread = await store.read((reader) => threadToRead(reader, destination));
  const workspace = "workspace" in destination ? destination.workspace : thread?.workspace;
  return await planner.planMentions({ store, env, policy }, { names, by, caller, workspace }).catch(
    (error: unknown) => {
      const warnings = [`could not find out who is live: ${describeError(error)}`];
      return { recipients: [], unknown: [], self: [], unbounded: false, warnings };
    },
  );
}
