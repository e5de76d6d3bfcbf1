import { absolutePath } from "../../platform/files.ts";
import type { Worktree } from "../../platform/worktree.ts";
import type { Arguments } from "./flags.ts";
import { type Forecast, isTracked, type Selection } from "./forecast.ts";
import type { Word } from "./invocation.ts";
import type { Change } from "./status.ts";

/** One run of a subcommand, as a rule sees it. */
export interface Call {
  args: Arguments;
  /** The real directory that it runs in. */
  directory: string;
  /** The flags that make our git read a pathspec as this run would. */
  globals: string[];
  /** What the run's `-c` sets. */
  settings: Map<string, string>;
  forecast: Forecast;
  /** The forecast for another worktree. */
  forecastOf(worktree: Worktree): Forecast;
}

/** What a run would do to uncommitted files. */
export interface Finding {
  type: "discard" | "sweep";
  /** Its short form, without `git`. */
  command: string;
  changes: Change[];
  /** The arguments that do the same to the paths after them. */
  narrower?: string[];
  /** The arguments of a second run, which does the rest of the job, such as changing the branch. */
  afterwards?: string[];
  /** The worktree of the files, if the run is in another. */
  worktree?: Worktree;
}

/** All that is known about one subcommand. */
export interface Rule {
  /** Its flags, as `parseArguments` takes them. */
  syntax: string;
  /** What it puts at risk. It also notes in the forecast how it leaves the index. */
  judge(call: Call): Promise<Finding | undefined> | undefined;
}

/** The flags of every subcommand that takes pathspecs. */
export const PATHSPEC_FILE = "pathspec-from-file= pathspec-file-nul";

/** The files that `words` name, unless a word is unknown or the list is in a file. */
export function select({ args, globals }: Call, words: Word[]): Selection | undefined {
  if (args.has("pathspec-from-file") || words.includes(undefined)) return undefined;
  return { globals, pathspecs: words as string[] };
}

/** Where else a pathspec may match, besides the index. */
interface Places {
  tree?: string;
  /** Only `tree` counts. */
  withoutIndex?: boolean;
  untracked?: boolean;
}

/** Whether each pathspec matches a file. If one does not, most commands do nothing. */
export async function allMatch({ forecast }: Call, selection: Selection, places: Places = {}): Promise<boolean> {
  const { globals, pathspecs } = selection;
  // Callers ask only after something has matched.
  if (pathspecs.length < 2) return true;
  const { tree, withoutIndex, untracked } = places;
  const flags = [...tree ? [`--with-tree=${tree}`] : [], ...untracked ? ["--cached", "--others"] : []];
  const matchNow = async (some: string[]): Promise<boolean> =>
    await forecast.git.lookUp([...globals, "ls-files", "--error-unmatch", ...flags, "--", ...some], {
      withoutIndex,
    }) !==
      undefined;
  if (await matchNow(pathspecs)) return true;
  if (withoutIndex) return false;
  // An earlier step may add the files that the index lacks now.
  for (const pathspec of pathspecs) {
    if (await matchNow([pathspec])) continue;
    const changes = await forecast.changes({ globals, pathspecs: [pathspec] });
    if (!changes.some((change) => isTracked(change) && !change.deleted && !change.untracked)) return false;
  }
  return true;
}

/** The id of the tree that `revision` names now. */
export async function resolve({ forecast }: Call, revision: string): Promise<string | undefined> {
  if (revision.startsWith("-") && revision !== "-") return undefined;
  // Two steps, since a suffix would become part of the text in `:/text`.
  const verify = async (name: string): Promise<string | undefined> =>
    (await forecast.git.lookUp(["rev-parse", "--quiet", "--verify", name]))?.trim();
  const object = revision.includes(":") ? await verify(revision) : revision === "-" ? "@{-1}" : revision;
  return object && await verify(`${object}^{tree}`);
}

/**
 * The tree to judge a command by that takes its files from `revision`, or undefined if git would refuse the name. HEAD
 * stands in for a revision that cannot be known yet, since uncommitted work is in no revision.
 */
export async function sourceTree(call: Call, revision: Word): Promise<string | undefined> {
  if (revision === undefined || revision === "HEAD") return "HEAD";
  return await resolve(call, revision) ?? (call.forecast.hasNewRevisions ? "HEAD" : undefined);
}

/** Those of `changes` whose path `tree` has. */
export async function presentIn(call: Call, tree: string, changes: Change[]): Promise<Change[]> {
  if (tree === "HEAD") return changes.filter(({ headBlob }) => headBlob !== undefined);
  const types = await typesIn(call, tree, changes.map(({ path }) => path));
  return changes.filter(({ path }) => types.get(path) === "blob");
}

/** What `tree` has at each of some absolute paths: `blob` for a file, and `tree` for a directory. */
export async function typesIn(
  { forecast: { git } }: Call,
  tree: string,
  paths: string[],
): Promise<Map<string, string | undefined>> {
  const asked = [...new Set(paths)].filter((path) => !path.includes("\n"));
  if (asked.length === 0) return new Map();
  const input = asked.map((path) => `${tree}:${path.slice(git.worktree.root.length + 1)}\n`).join("");
  const types = (await git.lookUp(["cat-file", "--batch-check=%(objecttype)"], { input }))?.split("\n");
  return new Map(asked.map((path, index) => [path, types?.[index]]));
}

/** The changes that are lost when `tree` replaces the index and the files: the tracked, and what is in the way. */
export async function replacedBy(call: Call, tree: string, selection?: Selection): Promise<Change[]> {
  const changes = await call.forecast.changes(selection);
  const others = changes.filter((change) => !isTracked(change));
  return [...changes.filter(isTracked), ...await presentIn(call, tree, others)];
}

/** The absolute path that a word names, without `.` and `..`. Like git, it follows no link. */
export function pathOf({ directory }: Call, word: string): string {
  const parts: string[] = [];
  for (const part of absolutePath(word, directory).split("/")) {
    if (part === "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

/** What is at `path`. A link counts as a file. */
export function kindAt(path: string): "file" | "directory" | undefined {
  try {
    return Deno.lstatSync(path).isDirectory ? "directory" : "file";
  } catch {
    return undefined;
  }
}

/** The arguments that put some files back as HEAD has them, in the index too. */
export const RESTORE_FROM_HEAD: string[] = ["restore", "--staged", "--worktree"];
