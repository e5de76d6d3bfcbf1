import type { PaneRef } from "../../panes/pane.ts";
import { workspaceOf, type WorkspaceRef } from "../../panes/workspace.ts";
import type { Caller } from "../../platform/process/caller.ts";
import { lastPathPart } from "../../platform/text.ts";
import { withDeadline } from "../../platform/timers.ts";

const LOOKUP_MS = 2000;

/** Which thread a caller means: one by its id, that of its workspace, or none in particular. */
export type CallerThread =
  | {
    id?: string;
    /** Why there is no workspace although the caller is in a pane. */
    fallback?: string;
  }
  | {
    workspace: WorkspaceRef;
    /** What to name the thread after, if it has to be made. */
    label: string;
  };

/** The workspace that holds the caller's pane, if its multiplexer tells in time. */
export async function threadOfPane(pane: PaneRef, { env, cwd }: Pick<Caller, "env" | "cwd">): Promise<CallerThread> {
  const late = (): Error => new Error(`${pane.mux} did not answer`);
  const found = await withDeadline((signal) => workspaceOf(pane, env, signal), LOOKUP_MS, late)
    .catch((error: Error) => ({ reason: error.message }));
  if ("reason" in found) return { fallback: found.reason };
  const { ref, info } = found;
  return { workspace: ref, label: info.named ? info.label : lastPathPart(cwd ?? "") };
}
