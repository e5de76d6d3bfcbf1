import { resolveCaller } from "../agents/identity/resolve.ts";
import { changedPaths } from "../files/steps_of_call.ts";
import { enclosingWrappers } from "../leases/lease.ts";
import { type Conflict, describeConflicts, findConflicts } from "../leases/paths/guard.ts";
import { withoutEndTags } from "../platform/quoting.ts";
import type { Store } from "../store/store.ts";
import { cwdOf, type HookCall } from "./call.ts";
import { type Denial, wantedFiles } from "./denial.ts";

/** The denial of an edit to files that somebody else has claimed. It takes no lock, so a stalled writer cannot stop it. */
export async function guardEdit(store: Store, call: HookCall): Promise<Denial | undefined> {
  const { agentEvent } = call.event;
  const paths = agentEvent.type === "tool" ? agentEvent.call.files.flatMap(changedPaths) : [];
  const conflicts = paths.length > 0 ? await conflictsOf(store, call, paths) : [];
  if (conflicts.length === 0) return undefined;
  return {
    text: withoutEndTags(`muxbus: ${describeConflicts(conflicts, store.now())}`),
    wanted: wantedFiles(conflicts),
  };
}

/** The holds on `paths` of anybody but the hook's agent. */
export async function conflictsOf(store: Store, call: HookCall, paths: string[]): Promise<Conflict[]> {
  const { caller, event, id, policy } = call;
  const { env } = caller;
  const who = await resolveCaller({ store, env, policy }, caller, { as: id, session: event.session });
  const editor = { holders: await who.holders(), inside: enclosingWrappers(env) };
  return await store.read((reader) => findConflicts(reader, env, editor, [...new Set(paths)], { cwd: cwdOf(call) }));
}
