import type { Env } from "../../platform/env.ts";
import { statIfPresent } from "../../platform/files.ts";
import { gitIgnored } from "../../platform/git.ts";
import { lastPathPart } from "../../platform/text.ts";
import type { CallSite } from "../harness.ts";
import { valueAt } from "../payload.ts";

// Gemini CLI's own limit.
const MAX_DIRECTORIES = 50;

/**
 * The file that a tool will read or change, which Gemini CLI works out only after the hook has run:
 *
 * | The path                                    | Means                                         |
 * | ------------------------------------------- | --------------------------------------------- |
 * | starts with `@`, and no such name is there  | the path without it                           |
 * | has `%20` and the like                      | the decoded path                              |
 * | is relative and missing, in a `replace`     | the file found to end with it, if only one is |
 */
export async function namedFile(path: string, { payload, cwd, env }: CallSite): Promise<string> {
  const bare = withoutAt(path.replaceAll("\0", ""), cwd);
  const direct = decoded(bare.startsWith("/") ? bare : `${cwd}/${bare}`);
  const searches = payload.tool_name === "replace" && valueAt(payload, "tool_input", "old_string") !== "";
  if (!searches || bare.startsWith("/") || exists(direct)) return direct;
  const found = await search(cwd, bare, env);
  return found.length === 1 ? found[0]! : direct;
}

function withoutAt(path: string, cwd: string): string {
  return /^@./.test(path) && !exists(`${cwd}/${path.split("/")[0]}`) ? path.replace(/^@\/*/, "") : path;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function exists(path: string): boolean {
  try {
    return statIfPresent(path) !== undefined;
  } catch {
    return false;
  }
}

/** Searches breadth first, in the order of names, past links and whatever is ignored. */
async function search(root: string, ending: string, env: Env): Promise<string[]> {
  const name = lastPathPart(ending);
  const found: string[] = [];
  let [level, left] = [[root], MAX_DIRECTORIES];
  while (level.length > 0) {
    left -= level.length;
    const entries = level.flatMap(entriesOf).filter((each) => each.isDirectory || (each.isFile && each.name === name));
    const ignored = await gitIgnored(entries.map(({ path }) => path), {
      cwd: root,
      env,
      also: `${root}/.geminiignore`,
    });
    const kept = entries.filter((entry) => entry.name !== ".git" && !ignored.has(entry.path));
    found.push(...kept.filter(({ isFile, path }) => isFile && path.endsWith(ending)).map(({ path }) => path));
    level = kept.filter(({ isDirectory }) => isDirectory).slice(0, left).map(({ path }) => path);
  }
  return found;
}

function entriesOf(directory: string): (Deno.DirEntry & { path: string })[] {
  try {
    const entries = [...Deno.readDirSync(directory)].sort((a, b) => a.name < b.name ? -1 : 1);
    return entries.map((entry) => ({ ...entry, path: `${directory}/${entry.name}` }));
  } catch {
    return [];
  }
}
