import type { Policy } from "../../agents/registry/policy.ts";
import { agentInPane } from "../../agents/registry/records.ts";
import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import type { Reader, Transaction } from "../../store/table.ts";
import type { Message } from "../../threads/message.ts";
import { type LoadPlanner, post, type Posted } from "../../threads/post.ts";
import { shareWithTeams } from "../../threads/teams.ts";
import type { Context } from "../context.ts";
import { type Author, authorOf, destinationFor, startDaemonFor, type ThreadInput } from "./author.ts";

/** A text, or a way to read it once the caller is known to have a name, so that nobody types it in vain. */
export type Text = string | (() => Promise<string>);

/** A message to post. */
export interface PostInput extends ThreadInput {
  kind: "note" | "event";
  text: Text;
}

/** Posts a message and puts its mentions in the outbox. `postAndDeliver` also makes the first attempt at them. */
export async function postMessage(context: Context, input: PostInput, loadPlanner: LoadPlanner): Promise<Posted> {
  const { store, env, policy, caller } = context;
  const author = await authorOf(context, input);
  const body = await bodyOf(input.text, "the message");
  const destination = await destinationFor(context, author);
  const draft = { kind: input.kind, by: author.holder, body };
  const posted = await post(store, draft, {
    env,
    policy,
    caller,
    destination,
    loadPlanner,
    paneName: author.paneName(),
    async alongside(tx: Transaction, message: Message): Promise<void> {
      if (message.kind === "event") await shareWithTeams(tx, message, await recordIdIn(tx, author, policy));
    },
  });
  await startDaemonFor(context, destination);
  return posted;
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
