import { sleep } from "../../platform/timers.ts";
import { adapterOf } from "../adapters.ts";
import type { Permissions } from "./checks.ts";
import { multiplexerFor } from "../connect.ts";
import type { PaneRef } from "../pane.ts";
import { withPaneLock } from "./pane_lock.ts";
import { type PaneView, type PaneViewOptions, readPane } from "./pane_view.ts";
import { type Refusal, refuse } from "./refusal.ts";
import { snapshots } from "../snapshots.ts";

const LOCK_WAIT_MS = 60_000;

/** What every sender passes. */
export interface SenderOptions extends PaneViewOptions, Permissions {
  /** Where the panes' lock files are; made if missing. All senders of one bus must pass the same one. */
  lockDirectory: string;
  /** How long to wait behind other senders before refusing with `busy`; a minute unless given. */
  lockWaitMs?: number;
}

/** Runs `work` on a fresh view of a pane, while no other sender may type into it. */
export async function asOnlySender<T extends { outcome: string }>(
  pane: PaneRef,
  options: SenderOptions,
  work: (paneView: PaneView) => Promise<T>,
): Promise<T | Refusal> {
  const lock = { directory: options.lockDirectory, waitMs: options.lockWaitMs ?? LOCK_WAIT_MS };
  const locked = await lockedAs(pane, options);
  if ("outcome" in locked) return locked;
  const result = await withPaneLock(locked, lock, async () => {
    const paneView = await readPane(pane, options);
    const done = "outcome" in paneView ? paneView : await work(paneView);
    const gap = multiplexerFor(pane, options.env).senderGapMs;
    if (gap && done.outcome !== "refused" && done.outcome !== "cancelled") await sleep(gap);
    return done;
  });
  return result ?? refuse("busy", `another sender is still typing into pane ${pane.id}`);
}

// A pane that got a new id by moving answers to both, so its senders lock its instance.
async function lockedAs(pane: PaneRef, { env }: PaneViewOptions): Promise<PaneRef | Refusal> {
  if (adapterOf(pane)?.keepsIdOnMove !== false) return pane;
  if (pane.instance) return { ...pane, id: pane.instance };
  const found = (await snapshots([pane], env)).pane(pane);
  if (found.status === "present") return { ...pane, id: found.info.ref.instance };
  return refuse(found.status === "gone" ? "gone" : "unreachable", found.reason);
}
