import { system } from "../../platform/system/current.ts";

/** An absolute path, as the names below the root. */
export type Names = readonly string[];

const MAX_LINKS = 40;

/** The names in a path or a glob, without the empty ones and `.`. */
export function splitPath(path: string): string[] {
  return path.split("/").filter((name) => name !== "" && name !== ".");
}

/** The absolute path that `names` spell. */
export function joinPath(names: Names): string {
  return `/${names.join("/")}`;
}

/** What all spellings of a name have in common, where the system ignores letter case and Unicode form. */
export function foldName(name: string): string {
  return system().foldsFileNames ? foldedEverywhere(name) : name;
}

/** {@link foldName} as a system that folds would have it. */
export function foldedEverywhere(name: string): string {
  // Letter by letter, since a sigma has another lower case at the end of a word.
  return Array.from(name.normalize("NFC"), (char) => char.toLowerCase()).join("");
}

/** Where a write to `names` under the real directory `from` would land, whether or not anything is there yet. */
export function realNames(names: Names, from: Names = []): Names {
  // Most paths exist, or their directory does, and then one question does for all the names.
  for (const known of names.includes("..") ? [] : [names.length, names.length - 1]) {
    const resolved = known > 1
      ? ask(() => Deno.realPathSync(joinPath([...from, ...names.slice(0, known)])))
      : undefined;
    if (resolved !== undefined) return followNames(names.slice(known), splitPath(resolved));
  }
  return followNames(names, from);
}

function followNames(names: Names, from: Names): Names {
  let real = from;
  let links = 0;
  const pending = [...names];
  while (pending.length > 0) {
    const name = pending.shift()!;
    if (name === "..") {
      real = real.slice(0, -1);
      continue;
    }
    const path = joinPath([...real, name]);
    // This also gives the stored letter case, where the file system ignores it.
    const resolved = ask(() => Deno.realPathSync(path));
    const target = resolved === undefined && links < MAX_LINKS ? ask(() => Deno.readLinkSync(path)) : undefined;
    if (target === undefined) real = splitPath(resolved ?? path);
    else {
      links++;
      if (target.startsWith("/")) real = [];
      pending.unshift(...splitPath(target));
    }
  }
  return real;
}

/** What is at a path itself, links not followed. */
export function entryAt(names: Names): Deno.FileInfo | undefined {
  return ask(() => Deno.lstatSync(joinPath(names)));
}

/** Whether a directory is the top of a worktree made by `git worktree add`. A submodule is not. */
export function isLinkedWorktree(names: Names): boolean {
  const marker = [...names, ".git"];
  if (!entryAt(marker)?.isFile) return false;
  return /^gitdir: .*\/worktrees\/[^/]+\s*$/.test(ask(() => Deno.readTextFileSync(joinPath(marker))) ?? "");
}

/** A path that cannot be looked at, for whatever reason, is taken as it is spelled. */
function ask<T>(question: () => T): T | undefined {
  try {
    return question();
  } catch {
    return undefined;
  }
}
