import { agentBehind } from "../../agents/identity/agent_behind.ts";
import { hearsNews } from "../../agents/registry/agent.ts";
import { believe, readBeliefs, saveBeliefs, withoutSeqs } from "../../agents/registry/beliefs.ts";
import type { Policy } from "../../agents/registry/policy.ts";
import { agentInPane } from "../../agents/registry/records.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import { quotedName } from "../../platform/quoting.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import { requireThread } from "../../threads/catalog.ts";
import { MAX_FACT, standingFact, stateFact } from "../../threads/facts/facts.ts";
import { parseKey } from "../../threads/facts/key.ts";
import type { Message } from "../../threads/message.ts";
import { eventCount } from "../../threads/messages.ts";
import { type LoadPlanner, post, type Posted } from "../../threads/post.ts";
import { leadsOf, shareFact, shareWithTeams } from "../../threads/teams.ts";
import { GLOBAL, type Thread } from "../../threads/thread.ts";
import type { Context } from "../context.ts";
import { type Author, authorOf, destinationFor, startDaemonFor, type ThreadInput } from "./author.ts";

/** A text, or a way to read it once the caller is known to have a name, so that nobody types it in vain. */
export type Text = string | (() => Promise<string>);

/** A message to post. */
export interface PostInput extends ThreadInput {
  kind: "note" | "event";
  text: Text;
  /** Makes an event a fact, which stands for `ttl` milliseconds if that is given. */
  key?: string;
  ttl?: number;
}

/** Posts a message and puts its mentions in the outbox. `postAndDeliver` also makes the first attempt at them. */
export async function postMessage(context: Context, input: PostInput, loadPlanner: LoadPlanner): Promise<Posted> {
  const { store, env, policy, caller } = context;
  const key = keyOf(input);
  const author = await authorOf(context, input);
  const body = await bodyOf(input.text, "the message");
  if (key !== undefined) withinLimit("a fact's text", body, MAX_FACT);
  const destination = await destinationFor(context, author);
  const draft = { kind: input.kind, by: author.holder, body, key };
  const posted = await post(store, draft, {
    env,
    policy,
    caller,
    destination,
    loadPlanner,
    paneName: author.paneName(),
    ttl: input.ttl,
    async alongside(tx: Transaction, message: Message, thread: Thread): Promise<void> {
      if (message.kind !== "event") return;
      const id = await recordIdIn(tx, author, policy);
      await shareWithTeams(tx, message, id);
      if (key !== undefined) {
        const fact = { message, number: eventCount(tx), team: { author: id, leads: await leadsOf(tx, id) } };
        await stateFact(tx, thread, fact);
        await shareFact(tx, fact);
      }
      await noteAuthor(tx, context, message);
    },
  });
  await startDaemonFor(context, destination);
  if (key !== undefined) await warnOfGlobalFact(context, posted.message).catch(() => {});
  return posted;
}

function keyOf({ key, ttl }: PostInput): string | undefined {
  if (ttl !== undefined && key === undefined) {
    throw new BusError("usage", "--ttl needs --key", { hint: "only a fact can expire" });
  }
  if (ttl !== undefined && ttl <= 0) throw new BusError("bad_ttl", "--ttl must be more than zero", { hint: "try 2h" });
  return key === undefined ? undefined : parseKey(key);
}

/** An agent believes its own event, and needs no word of the fact that it has replaced. */
async function noteAuthor(tx: Transaction, context: Context, message: Message): Promise<void> {
  const agent = await agentBehind(tx, context, message.by.name);
  if (!agent || !hearsNews(agent)) return;
  if (message.ends !== undefined) {
    saveBeliefs(tx, agent.id, withoutSeqs(await readBeliefs(tx, agent.id), [message.ends]));
  }
  await believe(tx, agent.id, [message]);
}

/** Every agent hears `global`, so an author who has heard a key there may mean to replace that fact. */
async function warnOfGlobalFact({ store, warn }: Context, { thread, key = "", ends }: Message): Promise<void> {
  if (thread === GLOBAL || ends !== undefined) return;
  const other = await store.read(async (reader) => standingFact(reader, await requireThread(reader, GLOBAL), key));
  if (other) {
    const stands = `fact ${quotedName(key)} #${other.message.seq} still stands in ${GLOBAL}`;
    warn(`${stands}; --thread ${GLOBAL} replaces it`, `${stands}; a post in that thread replaces it`);
  }
}

/** A namesake writes under the name that it was given, and is listed under another. */
async function recordIdIn(reader: Reader, { holder, pane }: Author, policy: Policy): Promise<string> {
  const occupant = pane && await agentInPane(reader, pane, policy);
  return occupant?.namesakeOf === holder.name ? occupant.id : holder.name;
}

/** Reads a text, and refuses one that is too long for a message. */
export async function bodyOf(text: Text, what: string): Promise<string> {
  return withinLimit(what, typeof text === "string" ? text : await text(), MAX_BODY);
}
