import { register, unregister } from "../../agents/identity/naming.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "./author.ts";

/** Gives the caller's pane the caller's name. */
export async function registerPane(
  context: Context,
  input: AuthorInput,
): Promise<{ pane: PaneRef; name: string }> {
  const author = await authorOf(context, input);
  return { pane: await register(context, author), name: author.holder.name };
}

/** Takes back the name of the caller's pane. */
export async function unregisterPane(context: Context): Promise<PaneRef> {
  return await unregister(context, await resolveCaller(context, context.caller));
}
