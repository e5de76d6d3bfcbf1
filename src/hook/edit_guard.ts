import { resolveCaller } from "../agents/identity/resolve.ts";
import type { Payload, Reply } from "../harnesses/harness.ts";
import type { FileUse } from "../harnesses/tool_call.ts";
import { describeConflicts, findConflicts } from "../leases/paths/guard.ts";
import { enclosingWrappers } from "../leases/lease.ts";
import { withoutEndTags } from "../platform/quoting.ts";
import type { Store } from "../store/store.ts";
import type { HookCall } from "./call.ts";

/** The denial of an edit to files that somebody else has claimed. It takes no lock, so a stalled writer cannot stop it. */
export async function guardEdit(
  store: Store,
  call: HookCall,
  payload: Payload,
): Promise<Reply | undefined> {
  const { caller, event, id, harness, policy } = call;
  const { env } = caller;
  const named = event.agentEvent.type === "tool" ? event.agentEvent.call.files.flatMap(changedPaths) : [];
  if (named.length === 0) return undefined;
  const who = await resolveCaller({ store, env, policy }, caller, { as: id, session: event.session });
  const editor = { holders: await who.holders(), inside: enclosingWrappers(env) };
  const cwd = event.cwd ?? caller.cwd ?? "/";
  const paths = await Promise.all(
    [...new Set(named)].map((path) => harness.namedFile?.(path, { payload, cwd, env }) ?? path),
  );
  const conflicts = await store.read((reader) => findConflicts(reader, env, editor, paths, cwd));
  if (conflicts.length === 0) return undefined;
  return { type: "deny", text: withoutEndTags(`muxbus: ${describeConflicts(conflicts, store.now())}`) };
}

function changedPaths(use: FileUse): string[] {
  if (use.type === "read") return [];
  return use.type === "move" ? [use.path, use.to] : [use.path];
}
