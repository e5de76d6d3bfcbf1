import { ownHolders } from "../agents/own_holders.ts";
import type { Reply } from "../harnesses/harness.ts";
import { describeBarriers, findBarriers } from "../leases/guard.ts";
import { runsInside } from "../leases/lease.ts";
import { workingDirectory } from "../platform/files.ts";
import type { Store } from "../store/store.ts";
import { withoutEndTags } from "./briefing.ts";
import type { Call } from "./speaker.ts";

/** The denial of an edit to files that somebody else has claimed. It takes no lock, so a stalled writer cannot skip it. */
export async function guardEdit(store: Store, call: Call, paths: string[]): Promise<Reply | undefined> {
  const { env, event, id } = call;
  const holders = await ownHolders(store, { ...env, MUXBUS_SESSION: event.session }, id);
  const editor = { holders, inside: runsInside(env) };
  const cwd = event.cwd ?? workingDirectory() ?? "/";
  const barriers = await store.read((reader) => findBarriers(reader, env, editor, paths, cwd));
  if (barriers.length === 0) return undefined;
  return { type: "deny", text: withoutEndTags(`muxbus: ${describeBarriers(barriers, store.now())}`) };
}
