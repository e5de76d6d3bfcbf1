import { register, unregister } from "../../agents/identity/naming.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Context } from "../context.ts";
import { type AuthorInput, authorOf } from "./author.ts";

/** Gives the caller's pane the caller's name. */
export async function registerPane(
  context: Context,
  input: AuthorInput,
): Promise<{ pane: PaneRef; name: string }> {
  const { holder } = await authorOf(context, input);
  return { pane: await register(context.store, context.caller.env, holder), name: holder.name };
}

/** Takes back the name of the caller's pane. */
export function unregisterPane({ store, caller }: Context): Promise<PaneRef> {
  return unregister(store, caller.env);
}
