import { MAX_BODY, withinLimit } from "../../platform/limits.ts";
import { post, type Posted } from "../../threads/post.ts";
import type { Context } from "../context.ts";
import { authorOf, destinationOf, startDaemonFor } from "./author.ts";

/** A text, or a way to read it once the caller is known to have a name, so that nobody types it in vain. */
export type Text = string | (() => Promise<string>);

/** A message to post. */
export interface PostInput {
  kind: "note" | "event";
  text: Text;
  as?: string;
  thread?: string;
}

/** Posts a message and puts its mentions in the outbox. Pass the result to `deliverMentions` if it has a `plan`. */
export async function postMessage(context: Context, { kind, text, as, thread }: PostInput): Promise<Posted> {
  const { store, env, caller } = context;
  const by = await authorOf(context, as);
  const body = await bodyOf(text, "the message");
  const destination = await destinationOf(context, thread);
  const posted = await post(store, { kind, by, body }, { env, caller, destination });
  await startDaemonFor(context, destination);
  return posted;
}

/** Reads a text, and refuses one that is too long for a message. */
export async function bodyOf(text: Text, what: string): Promise<string> {
  return withinLimit(what, typeof text === "string" ? text : await text(), MAX_BODY);
}
