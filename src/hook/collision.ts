import { recordHistory } from "../agents/history/history.ts";
import { ifInTime } from "../platform/timers.ts";
import type { Store } from "../store/store.ts";
import { findHookAgent } from "./attribution/hook_agent.ts";
import type { HookCall } from "./call.ts";

const PATIENCE_MS = 1000;

/** Puts a denial into its agent's history. It never fails, and holds the denial up only briefly. */
export async function recordCollision(store: Store, call: HookCall, denial: string): Promise<void> {
  const text = denial.split("\n", 1)[0]!.replace(/^muxbus: /, "");
  await ifInTime((late) =>
    store.withSignal(late).transact(async (tx) => {
      const found = await findHookAgent(tx, call, undefined);
      if (typeof found === "object") recordHistory(tx, { id: found.id, kind: "collided", text });
    }), PATIENCE_MS);
}
