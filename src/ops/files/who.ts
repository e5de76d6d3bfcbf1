import { factsOfPaths, factsOfUncommitted, type FileFacts, type Write } from "../../files/lookup.ts";
import { markGone } from "../../leases/gone.ts";
import { BusError } from "../../platform/errors.ts";
import { expandHome } from "../../platform/files.ts";
import { formatRfc3339 } from "../../platform/local_time.ts";
import { resolvePath } from "../../platform/process/caller.ts";
import { findWorktree } from "../../platform/worktree.ts";
import { realPath } from "../../files/disk.ts";
import type { Context } from "../context.ts";
import { holdJson } from "../leases/json.ts";
import type { Json } from "../threads/json.ts";
import { warnOfSettings } from "./settings.ts";

/** The uncommitted files that share an author, and how certain that is. */
export interface AuthorsFiles {
  /** Absent for the files of no known author. */
  author: Write["author"];
  certain: boolean;
  files: { facts: FileFacts; at?: number }[];
}

/** Who holds, last wrote and has read each of `paths`. A directory stands for the known files under it. */
export async function whoHasFiles(context: Context, paths: string[]): Promise<FileFacts[]> {
  const { caller } = context;
  if (paths.includes("")) throw new BusError("usage", "a path is empty", { hint: "name a file or a directory" });
  const real = paths.map((path) => realPath(resolvePath(caller, expandHome(path, caller.env))));
  warnOfGaps(context, real);
  return await withGoneMarked(context, await factsOfPaths(context, real));
}

/** The same for each uncommitted file of the worktree around the caller, in the order of their paths. */
export async function whoHasUncommitted(context: Context): Promise<FileFacts[]> {
  const { caller } = context;
  const worktree = findWorktree(realPath(resolvePath(caller, ".")));
  if (!worktree) {
    throw new BusError("no_repository", "this directory is in no git worktree, so it has no uncommitted files", {
      hint: "run it inside one, or name the files",
    });
  }
  warnOfGaps(context, [worktree.root]);
  const files = await factsOfUncommitted(context, worktree, { env: caller.env, signal: caller.signal });
  return await withGoneMarked(context, files.sort((a, b) => a.path < b.path ? -1 : 1));
}

/** Groups files by author: the certain ones, the likely ones, then none. A file is under each of its authors. */
export function byAuthor(files: FileFacts[]): AuthorsFiles[] {
  const groups = new Map<string, AuthorsFiles>();
  for (const facts of files) {
    const writes: Partial<Write>[] = facts.uncommittedBy.length > 0 ? facts.uncommittedBy : [{}];
    for (const { author, certain = false, at } of writes) {
      // The keys sort as the groups should.
      const key = author ? `${certain ? 0 : 1} ${author.name} ${author.live}` : "2";
      if (!groups.has(key)) groups.set(key, { author, certain, files: [] });
      groups.get(key)!.files.push({ facts, at });
    }
  }
  return [...groups.keys()].sort().map((key) => groups.get(key)!);
}

/** A file as `--json` shows it. */
export function fileJson({ path, exists, holds, lastWrite, readers, uncommittedBy }: FileFacts): Json {
  return {
    path,
    exists,
    holds: holds.map((hold) => holdJson(hold)),
    last_write: lastWrite ? writeJson(lastWrite) : null,
    readers: readers.map(({ name, at, stale, wrote }) => ({ name, at: formatRfc3339(at), stale, wrote })),
    uncommitted: uncommittedBy.map(writeJson),
  };
}

/** A likely author has a key of its own, so that no script takes it for a certain one. */
function writeJson({ author, certain, at }: Write): Json {
  const name = author?.name ?? null;
  return { author: certain ? name : null, during_command_of: certain ? null : name, at: formatRfc3339(at) };
}

async function withGoneMarked({ store, env }: Context, files: FileFacts[]): Promise<FileFacts[]> {
  const holds = [...new Set(files.flatMap((file) => file.holds))];
  const marked = holds.length > 0 ? await store.read((reader) => markGone(reader, holds, env)) : [];
  return files.map((file) => ({ ...file, holds: file.holds.map((hold) => marked[holds.indexOf(hold)]!) }));
}

function warnOfGaps(context: Context, paths: string[]): void {
  if (warnOfSettings(context, paths).some(({ collisions }) => collisions === "off")) {
    context.warn('collisions is "off", so reads and writes are not being recorded');
  }
}
