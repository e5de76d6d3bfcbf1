import { outsideLock } from "../../store/outside_lock.ts";
import type { Reader } from "../../store/table.ts";
import { type Overlaps, overlaps } from "../resource.ts";
import { isLinkedWorktree, joinPath, type Names } from "./disk.ts";
import { type FileSet, fileSetsOverlap, filesOfClaim } from "./file_set.ts";
import { isPathResource } from "./name.ts";

/** All that the disk has to say of a `path:` resource. */
interface Resolved {
  files: FileSet[];
  /** The linked worktrees that those files are in. */
  worktrees: Set<string>;
}

/** The `path:` resources of one decision. Each is looked up on the disk once, with the writers' lock free. */
export class ResolvedPaths {
  readonly #reader: Reader;
  readonly #resolved = new Map<string, Resolved>();

  constructor(reader: Reader) {
    this.#reader = reader;
  }

  /** Looks up those of `resources` that are claims on files. */
  async add(resources: string[]): Promise<void> {
    const isWorktree = new Map<string, boolean>();
    const paths = resources.filter(isPathResource);
    const found = await outsideLock(this.#reader, "files", paths, (resource) => resolve(resource, isWorktree));
    for (const [resource, resolved] of found) this.#resolved.set(resource, resolved);
  }

  /** The claims on files that were added. */
  get resources(): string[] {
    return [...this.#resolved.keys()];
  }

  /** The files of a resource that was added. A plain name has none. */
  filesOf(resource: string): FileSet[] {
    return this.#resolved.get(resource)?.files ?? [];
  }

  /** Like {@link overlaps}, with no look at the disk for resources that were added. */
  readonly overlaps: Overlaps = (a, b) => {
    const [one, other] = [this.#resolved.get(a), this.#resolved.get(b)];
    if (a === b || !one || !other) return overlaps(a, b);
    const isWorktree = (names: Names): boolean => [one, other].some(({ worktrees }) => worktrees.has(joinPath(names)));
    return fileSetsOverlap(one.files, other.files, isWorktree);
  };
}

/** `isWorktree` keeps the answers for the directories that resources have in common. */
function resolve(resource: string, isWorktree: Map<string, boolean>): Resolved {
  const files = filesOfClaim(resource);
  const worktrees = new Set<string>();
  for (const { base, below } of files) {
    const deepest = below.length > 0 ? base.length : base.length - 1;
    for (let depth = 1; depth <= deepest; depth++) {
      const names = base.slice(0, depth);
      const path = joinPath(names);
      if (!isWorktree.has(path)) isWorktree.set(path, isLinkedWorktree(names));
      if (isWorktree.get(path)) worktrees.add(path);
    }
  }
  return { files, worktrees };
}
