import { findAlias } from "../agents/aliases.ts";
import { findCaller, type Identity, interactiveCaller, namedCaller } from "../agents/identity.ts";
import type { Reply } from "../harnesses/harness.ts";
import { describeBarriers, findBarriers } from "../leases/guard.ts";
import { runsInside } from "../leases/lease.ts";
import { currentPane } from "../panes/pane.ts";
import { workingDirectory } from "../platform/files.ts";
import type { Store } from "../store/store.ts";
import type { Call } from "./speaker.ts";

/** The denial of an edit to files that somebody else has claimed. It takes no lock, so a stalled writer cannot skip it. */
export async function guardEdit(store: Store, call: Call, paths: string[]): Promise<Reply | undefined> {
  const { env, event } = call;
  const editor = { holders: await holdersOf(store, call), inside: runsInside(env) };
  const cwd = event.cwd ?? workingDirectory() ?? "/";
  const barriers = await store.read((reader) => findBarriers(reader, env, editor, paths, cwd));
  return barriers.length > 0 ? { type: "deny", text: `muxbus: ${describeBarriers(barriers, store.now())}` } : undefined;
}

/** Each identity under which this agent's shell commands may have claimed. */
async function holdersOf(store: Store, { env, event, id }: Call): Promise<Identity[]> {
  const pane = id || namedCaller(env) ? undefined : currentPane(env);
  // An agent with no name of its own may have picked one with --as, which its pane remembers.
  const alias = pane && await store.read((reader) => findAlias(reader, pane));
  const caller = await findCaller(store, { ...env, MUXBUS_SESSION: event.session }, id);
  const callers = [...(caller ? [caller] : []), ...(alias ? [interactiveCaller(alias.name, "", env)] : [])];
  // A hook is started otherwise than a shell command, so only a pid from a variable is the same for both.
  return callers.map(({ identity, pidSource }) => pidSource.startsWith("$") ? identity : { ...identity, pid: "" });
}
