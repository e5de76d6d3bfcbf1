import { BusError } from "../../platform/errors.ts";
import { startsAtHome } from "../../platform/files.ts";
import { type PathBase, resolvePath } from "../../platform/process/caller.ts";
import { escapeName, expandBraces, unescapedChars, unescapeName } from "./glob.ts";
import { entryAt, joinPath, type Names, realNames, splitPath } from "./disk.ts";

/** What the name of a file claim starts with. */
export const PATH_PREFIX: string = "path:";

/** A glob, cut where its first wildcard is. */
export interface Anchored {
  /** The real path that it starts with. */
  base: Names;
  /** The parts from the first wildcard on. */
  rest: string[];
}

const UNSUPPORTED = /[@+!?*]\(.*\)|\{\w+\.\.\w+\}|\[:\w+:\]/;

/** Whether a resource is a claim on files. */
export function isPathResource(resource: string): boolean {
  return resource.startsWith(`${PATH_PREFIX}/`);
}

/** Whether a part of a glob is a pattern, or would be if no file had that name. */
export function mayBeWild(part: string): boolean {
  return /[*?[{]|[@+!]\(/.test(unescapedChars(part));
}

/** Follows the parts of a glob for as long as they name one file. Brackets and braces do if such a file exists. */
export function anchor(parts: string[], from: Names = []): Anchored {
  const firstWild = parts.findIndex(mayBeWild);
  const plain = firstWild < 0 ? parts : parts.slice(0, firstWild);
  let base = realNames(plain.map(unescapeName), from);
  for (const [index, part] of [...parts.entries()].slice(plain.length)) {
    const [name, special] = [unescapeName(part), unescapedChars(part)];
    const wild = /[*?]/.test(special) || (mayBeWild(part) && !entryAt([...base, name]));
    if (wild) return { base, rest: parts.slice(index) };
    base = realNames([name], base);
  }
  return { base, rest: [] };
}

/** The resource that claims one real path. */
export function resourceOf(names: Names): string {
  return PATH_PREFIX + joinPath(names.map(escapeName));
}

/** The canonical name of a claim on `glob`. It is the same for a file and a directory, and whether or not either exists. */
export function canonicalPathResource(glob: string, caller: PathBase): string {
  const home = caller.env.HOME;
  if (!glob) throw badGlob(glob, "names no file", "give a file, a directory or a glob, like 'path:src/**'");
  const inHome = startsAtHome(glob);
  if (inHome && !home) throw badGlob(glob, "needs HOME, which is not set", "give an absolute path");
  const start = inHome ? home! : glob.startsWith("/") ? "/" : resolvePath(caller, ".");
  const { base, rest } = anchor(splitPath(inHome ? glob.slice(1) : glob), realNames(splitPath(start)));
  const parts: string[] = [];
  for (const [index, part] of rest.entries()) {
    if (part === "..") throw badGlob(glob, "has .. after a wildcard", "spell the path without it");
    if (UNSUPPORTED.test(unescapedChars(part))) {
      throw badGlob(glob, "uses a kind of pattern that claims do not have", "use *, **, ?, [a-z] and {a,b}");
    }
    if (part !== "**" || rest[index - 1] !== "**") parts.push(part);
  }
  if (!expandBraces(parts.join("/"))) throw badGlob(glob, "has too many {a,b} choices", "claim a directory, or use *");
  return PATH_PREFIX + joinPath([...base.map(escapeName), ...parts]);
}

function badGlob(glob: string, fault: string, hint: string): BusError {
  return new BusError("bad_path", `${PATH_PREFIX}${glob} ${fault}`, { hint });
}
