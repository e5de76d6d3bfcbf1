import { dirname } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { stringify as stringifyToml } from "smol-toml";
import { statIfPresent } from "../platform/files.ts";
import { type Change, followLinks, missingFolders } from "./changes.ts";
import { MARK } from "./own_file.ts";
import { TOML_TOOLS } from "./toml_text.ts";

/** What must go into, or out of, a file that setup cannot write. */
export interface HandEdit {
  path: string;
  /** It is the whole file, which a removal gives no text for. Otherwise the text holds some of the file's entries. */
  whole: boolean;
  text: string;
}

/** What is left to the user. An entry that changes is in both lists, so the removals come first. */
export interface HandEdits {
  removals: HandEdit[];
  additions: HandEdit[];
}

/** What `changes` would do to those of their files that are read-only. */
export function editsByHand(changes: Change[]): HandEdits {
  const edits: HandEdits = { removals: [], additions: [] };
  for (const { path, before, after } of changes.filter(({ path }) => isReadOnly(path))) {
    if (after === undefined) edits.removals.push({ path, whole: true, text: "" });
    else if (before === undefined || after.includes(MARK)) edits.additions.push({ path, whole: true, text: after });
    else {
      edits.removals.push(...entriesAdded(path, after, before));
      edits.additions.push(...entriesAdded(path, before, after));
    }
  }
  return edits;
}

function entriesAdded(path: string, from: string, to: string): HandEdit[] {
  const isToml = path.endsWith(".toml");
  const parse = (text: string): unknown => isToml ? TOML_TOOLS.parse(text) : parseJson(text);
  const entries = added(parse(from), parse(to));
  if (entries === undefined) return [];
  return [{ path, whole: false, text: isToml ? stringifyToml(entries) : `${JSON.stringify(entries, null, 2)}\n` }];
}

/** The part of `after` that `before` lacks, if there is any. */
function added(before: unknown, after: unknown): unknown {
  if (Array.isArray(before) && Array.isArray(after)) {
    const items = after.filter((item) => !before.some((old) => isSame(old, item)));
    return items.length > 0 ? items : undefined;
  }
  if (!isTable(before) || !isTable(after)) return Object.is(before, after) ? undefined : after;
  const entries = Object.entries(after).map(([key, value]) => [key, added(before[key], value)])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function isSame(a: unknown, b: unknown): boolean {
  return added(a, b) === undefined && added(b, a) === undefined;
}

function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** Tries what a change needs: a new file beside the real one, which must not be mounted read-only by itself. */
function isReadOnly(path: string): boolean {
  try {
    const target = followLinks(path);
    Deno.removeSync(Deno.makeTempFileSync({ dir: dirname(missingFolders(path)[0] ?? target), prefix: ".muxbus-" }));
    if ((statIfPresent(target)?.mode ?? 0) & 0o200) Deno.openSync(target, { write: true }).close();
    return false;
  } catch (error) {
    return /read-only|permission denied|not permitted/i.test(String(error));
  }
}
