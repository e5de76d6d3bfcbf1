import type { Identity } from "../../agents/identity/identity.ts";
import { resolveCaller } from "../../agents/identity/resolve.ts";
import { enclosingWrappers } from "../../leases/lease.ts";
import { type Conflict, findConflicts, queueCommand } from "../../leases/paths/guard.ts";
import { describeCycle } from "../../leases/wording.ts";
import { BusError } from "../../platform/errors.ts";
import { stagedFiles } from "../../platform/git.ts";
import { expandHome } from "../../platform/files.ts";
import { resolvePath } from "../../platform/process/caller.ts";
import type { Context } from "../context.ts";
import { warnOfSettings } from "../files/settings.ts";
import type { AuthorInput } from "../threads/author.ts";
import type { Json } from "../threads/json.ts";
import { holdJson } from "./json.ts";

/** Which files to check. */
export interface GuardInput extends AuthorInput {
  /** Files and directories, not globs. Relative ones start at the caller's directory. */
  paths: string[];
  /** Also those that are staged in the git worktree around the caller. */
  staged?: boolean;
}

/** The files that others have claimed. */
export interface Guarded {
  conflicts: Conflict[];
  /** Why a lease that the caller may take for its own did not count as that. */
  advice?: string;
}

/** Finds the leases of other holders on files that the caller is about to change. */
export async function guardFiles(context: Context, input: GuardInput): Promise<Guarded> {
  const { store, env, caller } = context;
  if (input.paths.includes("") || (input.paths.length === 0 && !input.staged)) {
    throw new BusError("usage", "guard needs the name of a file", { hint: "give one or more, or --staged" });
  }
  const named = input.paths.map((path) => resolvePath(caller, expandHome(path, caller.env)));
  const paths = [...named, ...input.staged ? await stagedFiles(caller) : []];
  warnOfSettings(context, [caller.cwd]);
  const holders = await (await resolveCaller(context, caller, input)).holders();
  const editor = { holders, inside: enclosingWrappers(caller.env) };
  const conflicts = await store.read((reader) =>
    findConflicts(reader, env, editor, paths, { cwd: "/", everyClaim: true })
  );
  return { conflicts, advice: adviceOn(conflicts, holders) };
}

/** A conflict as `--json` shows it. */
export function conflictJson(conflict: Conflict, now: number): Json {
  const { path, hold, cycle } = conflict;
  return {
    path,
    hold: holdJson(hold),
    queue: queueCommand(conflict, now),
    ...(cycle && { deadlock: describeCycle(cycle) }),
  };
}

function adviceOn(conflicts: Conflict[], holders: Identity[]): string | undefined {
  if (conflicts.length === 0) return undefined;
  if (holders.length === 0) {
    return "this shell has no identity; if the claim is yours, set MUXBUS_ID=NAME or pass --as NAME";
  }
  const namesake = conflicts.some(({ hold }) => holders.some(({ name }) => name === hold.holder.name));
  return namesake
    ? "a claim under your name was made in another shell or pane, which counts as another holder"
    : undefined;
}
