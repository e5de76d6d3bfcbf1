import { agentBehind } from "../../agents/identity/agent_behind.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import { requireThread } from "../../threads/catalog.ts";
import { threadToRead } from "../../threads/destination.ts";
import { standingFacts } from "../../threads/facts/facts.ts";
import type { Message } from "../../threads/message.ts";
import { factsHeardBy } from "../../threads/teams.ts";
import { GLOBAL } from "../../threads/thread.ts";
import type { Context } from "../context.ts";
import { destinationFor, type ThreadInput } from "./author.ts";
import { noteRead } from "./reader.ts";

/**
 * The facts that stand, oldest first: those of the thread that the request names, or of every thread. With neither, those
 * that the caller hears: of its thread, of `global` and of its team.
 */
export async function listFacts(context: Context, input: ThreadInput & { all?: boolean }): Promise<Message[]> {
  if (input.all && input.thread) context.warn("--all reads every thread, so --thread changes nothing");
  const destination = input.all
    ? undefined
    : await destinationFor(context, await resolveCaller(context, context.caller, input));
  const facts = await context.store.read(async (reader) => {
    if (!destination) return await standingFacts(reader);
    const own = [await threadToRead(reader, destination) ?? []].flat();
    if (input.thread) return await standingFacts(reader, own);
    const threads = [...own.filter(({ id }) => id !== GLOBAL), await requireThread(reader, GLOBAL)];
    const agent = await agentBehind(reader, context, input.as);
    return await (agent ? factsHeardBy(reader, agent.id, threads) : standingFacts(reader, threads));
  });
  const messages = facts.map(({ message }) => message);
  await noteRead(context, input.as, messages);
  return messages;
}
