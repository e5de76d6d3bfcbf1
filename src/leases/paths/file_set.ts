import { expandBraces, type Glob, literalSegment, parseSegment, unescapedChars } from "./glob.ts";
import { globsMeet, newBudget } from "./glob_overlap.ts";
import { entryAt, foldName, isLinkedWorktree, type Names, splitPath } from "./disk.ts";
import { anchor, type Anchored, PATH_PREFIX } from "./name.ts";

/** Some files: those under a real path that match a glob. */
export interface FileSet {
  base: Names;
  below: Glob;
  /** It is one path, with no pattern. */
  plain: boolean;
}

// `.github`, `v1.2` and `conf.d` are likely directories.
const FILE_EXTENSION = /.\.(?!d$)[a-z]\w*$/i;

/** The files that a `path:` resource covers, as the disk is now. */
export function filesOfClaim(resource: string): FileSet[] {
  const whole = anchor(splitPath(resource.slice(PATH_PREFIX.length)));
  const text = whole.rest.join("/");
  const choices = (expandBraces(text) ?? ["**"]).filter((choice) => choice !== text);
  return [whole, ...choices.map((choice) => anchor(splitPath(choice), whole.base))].map(fileSetOf);
}

/** The files that a change to a real path touches: itself, and all that is under it if it is a directory. */
export function filesOfPath(names: Names): FileSet {
  return { base: names, below: entryAt(names)?.isDirectory ? ["*"] : [], plain: false };
}

/** Whether some file is in both. Only `isWorktree` looks at the disk. */
export function fileSetsOverlap(
  these: FileSet[],
  those: FileSet[],
  isWorktree: (names: Names) => boolean = isLinkedWorktree,
): boolean {
  const budget = newBudget();
  return these.some((one) =>
    those.some((other) => {
      const [outer, inner] = one.base.length <= other.base.length ? [one, other] : [other, one];
      if (outer.base.some((name, depth) => foldName(name) !== foldName(inner.base[depth]!))) return false;
      const between = inner.base.slice(outer.base.length);
      // Whatever a plain path looks like, it is a directory once something is named below it.
      const meet = (outer.plain && between.length > 0) ||
        globsMeet(outer.below, [...between.map(foldName).map(literalSegment), ...inner.below], budget);
      return meet && !between.some((_, index) => isWorktree(inner.base.slice(0, outer.base.length + index + 1)));
    })
  );
}

function fileSetOf({ base, rest }: Anchored): FileSet {
  const plain = rest.length === 0;
  const below: Glob = rest.map(foldName).map(parseSegment);
  if (/[*?]/.test(unescapedChars(rest.join("/")))) return { base, below, plain };
  const entry = plain ? entryAt(base) : undefined;
  const directory = entry ? entry.isDirectory : !FILE_EXTENSION.test(rest.at(-1) ?? base.at(-1) ?? "");
  return { base, below: directory ? [...below, "*"] : below, plain };
}
