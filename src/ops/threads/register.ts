import { register, unregister } from "../../agents/identity/naming.ts";
import type { PaneRef } from "../../panes/pane.ts";
import type { Context } from "../context.ts";
import { authorOf } from "./author.ts";

/** Gives the caller's pane the caller's name. */
export async function registerPane(
  context: Context,
  { as }: { as?: string },
): Promise<{ pane: PaneRef; name: string }> {
  const identity = await authorOf(context, as);
  return { pane: await register(context.store, context.caller.env, identity), name: identity.name };
}

/** Takes back the name of the caller's pane. */
export function unregisterPane({ store, caller }: Context): Promise<PaneRef> {
  return unregister(store, caller.env);
}
