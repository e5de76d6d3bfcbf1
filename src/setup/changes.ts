import { dirname, resolve } from "node:path";
import { BusError, describeError } from "../platform/errors.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";

/** One file's change from one text to another. Undefined stands for no file. */
export interface Change {
  path: string;
  before: string | undefined;
  after: string | undefined;
  /** Its permissions, if not those that it has. */
  mode?: number;
}

/** The exact text of a file, with any BOM. Throws `bad_settings` if writing it back would change its bytes. */
export function readExactly(path: string): string | undefined {
  const info = statIfPresent(path);
  if (!info) return undefined;
  if (!info.isFile) throw new BusError("bad_settings", "it is not a file");
  const bytes = Deno.readFileSync(path);
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new BusError("bad_settings", "it is not UTF-8 text");
  }
}

/** Where a link points, or undefined if `path` is no link. */
export function linkTarget(path: string): string | undefined {
  try {
    return resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path));
  } catch {
    return undefined;
  }
}

/** The file that `path` leads to through any links, even if it does not exist yet. */
export function followLinks(path: string): string {
  if (statIfPresent(path)) return Deno.realPathSync(path);
  const target = linkTarget(path);
  return target === undefined ? path : followLinks(target);
}

/** The folders above `path` that do not exist, outermost first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(followLinks(path));
  return statIfPresent(folder) ? [] : [...missingFolders(folder), followLinks(folder)];
}

/** Removes each of `folders` that is empty, innermost first. */
export function removeEmptyFolders(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      if (Deno.lstatSync(folder).isDirectory) Deno.removeSync(folder);
    } catch {
      // It is gone, or holds something of the user's.
    }
  }
}

/** Makes the changes in order. All new text is written aside first, so a full or read-only disk changes nothing. */
export function applyChanges(changes: Change[]): void {
  const folders: string[] = [];
  const steps = changes.map((change) => {
    const target = followLinks(change.path);
    return { ...change, target, draft: `${target}.muxbus-${crypto.randomUUID().slice(0, 8)}` };
  });
  let current = "";
  try {
    for (const { path, after, mode, target, draft } of steps) {
      current = path;
      for (const folder of missingFolders(path)) {
        Deno.mkdirSync(folder);
        folders.push(folder);
      }
      // For a removal, the draft only shows that the folder can be changed.
      writeDraft(draft, after ?? "", mode, statIfPresent(target));
    }
    for (const { path, before } of steps) {
      current = path;
      if (readExactly(path) !== before) throw new Error("another program has just changed it");
    }
    for (const { path, after, target, draft } of steps) {
      current = path;
      if (after === undefined) removeIfPresent(target);
      // A rename would separate the file from its other hard links.
      else if ((statIfPresent(target)?.nlink ?? 1) > 1) Deno.writeTextFileSync(target, after);
      else Deno.renameSync(draft, target);
    }
  } catch (error) {
    throw new BusError("cannot_write", `cannot write ${current}: ${describeFileError(error)}`, {
      hint: "put that right and run setup again",
    });
  } finally {
    for (const { draft } of steps) removeIfPresent(draft);
    removeEmptyFolders(folders);
  }
}

/** Why a file could not be used, without the call and the path that the runtime adds. */
export function describeFileError(error: unknown): string {
  return describeError(error).replace(/ \(os error.*/, "");
}

function writeDraft(path: string, text: string, wanted: number | undefined, old: Deno.FileInfo | undefined): void {
  const mode = wanted ?? old?.mode ?? undefined;
  // Settings can hold keys, so the draft is private until it has their mode.
  Deno.writeTextFileSync(path, text, mode === undefined ? {} : { mode: 0o600 });
  if (old && Deno.uid() === 0) Deno.chownSync(path, old.uid, old.gid);
  if (mode !== undefined) Deno.chmodSync(path, mode & 0o7777);
}
