import { snapshots } from "../../panes/snapshots.ts";
import { judgeWorkspace } from "../../panes/workspace.ts";
import type { Env } from "../../platform/env.ts";
import { hasCode } from "../../platform/errors.ts";
import type { Store } from "../../store/store.ts";
import type { Reader } from "../../store/table.ts";
import { closeThread, type LeaseInThread } from "../lifecycle.ts";
import { allLinks, dropLink, linkedThread } from "../workspace_links.ts";

/**
 * Closes the thread of each workspace that is proved gone. A thread stays open while a lease claimed in it lives. Returns
 * whether there was a workspace to ask about.
 */
export async function closeOrphanedThreads(
  store: Store,
  env: Env,
  liveLeases: (reader: Reader) => Promise<LeaseInThread[]>,
): Promise<boolean> {
  const links = await store.read(allLinks);
  const seen = await snapshots(links.map((link) => link.workspace), env);
  for (const link of links) {
    if (judgeWorkspace(link.workspace, seen.server(link.workspace)) !== "gone") continue;
    try {
      await store.transact(async (tx) => {
        if (await linkedThread(tx, link.workspace) !== link.thread) return;
        await closeThread(tx, link.thread, await liveLeases(tx));
        await dropLink(tx, link);
      });
    } catch (error) {
      if (!hasCode(error, "thread_has_lease")) throw error;
    }
  }
  return links.length > 0;
}
