import { joinPath, type Names } from "../leases/paths/disk.ts";
import { type FileSet, fileSetsOverlap, filesOfClaim } from "../leases/paths/file_set.ts";
import { isDirectory } from "./disk.ts";
import { observe, sight } from "./observe.ts";
import type { Pass } from "./pass.ts";
import { latest } from "./record/file.ts";
import { saveTrackedAgent, sightingOf } from "./record/tracked_agent.ts";
import { isTrackable } from "./steps_of_call.ts";

const MAX_FILES = 100;
const MAX_ENTRIES = 2000;
const SKIPPED = [".git", "node_modules"];

/** Has the calling agent watch the files that it has claimed since its last hook. `lastHold` is the bus's newest. */
export async function watchClaims(pass: Pass, lastHold: number): Promise<void> {
  const { draft, herd, me, agent } = pass;
  const since = me.lastHold ?? 0;
  if (lastHold === since) return;
  const paths = await pass.slow("claimed files", async () => {
    const fresh = await herd.newClaimsOf(agent, since);
    return fresh.flatMap(({ resource }) => filesOfClaim(resource).flatMap(firstFilesOf)).filter(isTrackable);
  });
  if (!paths) return;
  for (const path of paths) {
    if (draft.isFull) break;
    const record = await observe(pass, path);
    if (!sightingOf(record, me)) await sight(pass, { path, record }, { ...latest(record), how: "held", blind: true });
  }
  saveTrackedAgent(draft, Object.assign(me, { lastHold }));
}

/** Breadth first. A plain path counts even while nothing is there. */
function firstFilesOf(set: FileSet): string[] {
  if (!isDirectory(joinPath(set.base))) return set.plain ? [joinPath(set.base)] : [];
  const found: string[] = [];
  const directories: Names[] = [set.base];
  let left = MAX_ENTRIES;
  for (const directory of directories) {
    for (const entry of entriesOf(directory)) {
      if (left-- <= 0 || found.length >= MAX_FILES) return found;
      const base = [...directory, entry.name];
      if (entry.isDirectory && !SKIPPED.includes(entry.name)) directories.push(base);
      if (entry.isFile && fileSetsOverlap([set], [{ base, below: [], plain: false }])) found.push(joinPath(base));
    }
  }
  return found;
}

function* entriesOf(directory: Names): Generator<Deno.DirEntry> {
  try {
    yield* Deno.readDirSync(joinPath(directory));
  } catch {
    // What cannot be listed cannot be watched.
  }
}
