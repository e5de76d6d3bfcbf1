import { currentPane } from "../../panes/pane.ts";
import type { Env } from "../../platform/env.ts";
import type { Store } from "../../store/store.ts";
import { findPaneName } from "./pane_names.ts";
import { findCaller, type Identity, interactiveCaller, namedCaller } from "./identity.ts";
import { hasExited } from "../status/liveness.ts";

/** Each identity under which the caller's shell commands may have claimed. A hook and `guard` both judge by it. */
export async function ownHolders(store: Store, env: Env, as?: string): Promise<Identity[]> {
  const pane = namedCaller(env, as) ? undefined : currentPane(env);
  // An agent with no name of its own may have picked one with --as, which its pane remembers.
  const alias = pane && await store.read((reader) => findPaneName(reader, pane));
  const picked = alias && !hasExited(alias, env) ? interactiveCaller(alias.name, "", env) : undefined;
  const callers = [await findCaller(store, env, as), picked].flatMap((caller) => caller ?? []);
  // A hook is started otherwise than a shell command, so only a pid from a variable is the same for both.
  return callers.map(({ identity, pidSource }) => pidSource.startsWith("$") ? identity : { ...identity, pid: "" });
}
