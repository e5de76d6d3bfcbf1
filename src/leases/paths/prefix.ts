// A prefix is a path as the index spells it: folded, and ending in a slash. Two sets of files can share a file only if
// the prefix of one starts with that of the other.
import { foldedEverywhere, type Names, splitPath } from "./disk.ts";
import type { FileSet } from "./file_set.ts";
import { unescapeName } from "./glob.ts";
import { mayBeWild, PATH_PREFIX } from "./name.ts";

// A key has room for 2 KiB. A longer path goes by a directory above it.
const MAX_LENGTH = 512;

/** The prefix of a path. It is folded on every system, since machines of both kinds may share a store. */
export function prefixOf(names: Names): string {
  let prefix = "/";
  for (const name of names) {
    const longer = `${prefix}${foldedEverywhere(name).toWellFormed()}/`;
    if (longer.length > MAX_LENGTH) break;
    prefix = longer;
  }
  return prefix;
}

/** The prefix of a `path:` resource that its spelling alone gives. */
export function spelledPrefix(resource: string): string {
  const parts = splitPath(resource.slice(PATH_PREFIX.length));
  const wild = parts.findIndex(mayBeWild);
  return prefixOf((wild < 0 ? parts : parts.slice(0, wild)).map(unescapeName));
}

/** The prefixes of a claim's files to which a link leads, away from its {@link spelledPrefix}. */
export function linkedPrefixes(resource: string, files: FileSet[]): string[] {
  const spelled = spelledPrefix(resource);
  return outermost(files.map(({ base }) => prefixOf(base))).filter((prefix) => !prefix.startsWith(spelled));
}

/** Those of `prefixes` that are under no other, each once. */
export function outermost(prefixes: string[]): string[] {
  const kept: string[] = [];
  for (const prefix of prefixes.toSorted()) {
    if (kept.length === 0 || !prefix.startsWith(kept.at(-1)!)) kept.push(prefix);
  }
  return kept;
}

/** The prefixes of the directories above a prefix. */
export function prefixesAbove(prefix: string): string[] {
  return [...prefix.slice(0, -1).matchAll(/\//g)].map(({ index }) => prefix.slice(0, index + 1));
}
