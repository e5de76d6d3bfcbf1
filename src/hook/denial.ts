import { recordHistory } from "../agents/history/history.ts";
import { recordWant, type Want } from "../leases/notices/wants.ts";
import { splitPath } from "../leases/paths/disk.ts";
import type { Conflict } from "../leases/paths/guard.ts";
import { resourceOf } from "../leases/paths/name.ts";
import { ifInTime } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import { identify } from "./attribution/identify.ts";
import type { HookCall } from "./call.ts";
import { partyOf } from "./leases/party.ts";

const PATIENCE_MS = 2000;

/** Why a call must not run. */
export interface Denial {
  text: string;
  /** What others hold, if that is the reason. The agent is told when it is free. */
  wanted?: Pick<Want, "resources" | "slots">;
}

/** The resource that stands for a real, absolute path. */
export function fileResource(path: string): string {
  return resourceOf(splitPath(path));
}

/** What an agent wants whose call has met these holds on files. */
export function wantedFiles(conflicts: Conflict[]): Denial["wanted"] {
  const resources = [...new Set(conflicts.map(({ path }) => fileResource(path)))];
  return resources.length > 0 ? { resources, slots: 1 } : undefined;
}

/** Puts a denial into its agent's history, with what it wanted. It never fails, and holds the denial up only briefly. */
export async function recordDenial(given: Store, call: HookCall, { text, wanted }: Denial): Promise<void> {
  await ifInTime(async (late) => {
    const store = given.withSignal(late);
    const found = await identify(store, call);
    if (!found) return;
    const want = wanted && { ...wanted, party: await partyOf(store, call, found) };
    await store.transact(async (tx) => {
      recordHistory(tx, { id: found.id, kind: "collided", text: text.split("\n", 1)[0]!.replace(/^muxbus: /, "") });
      if (want && found.agent) await recordWant(tx, found.agent, want);
      await call.ticket.note(tx, { denialRecorded: true });
    });
  }, PATIENCE_MS);
}
