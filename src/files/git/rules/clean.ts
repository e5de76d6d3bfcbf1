import { isOn } from "../../../platform/env.ts";
import { known } from "../flags.ts";
import { type Call, type Finding, pathOf, type Rule, select, typesIn } from "../rule.ts";
import { type Change, isAtOrBelow } from "../status.ts";

/** `git clean`. Its own dry run says what it would remove. */
export const clean: Rule = {
  syntax: "q,quiet n,dry-run f,force i,interactive d e,exclude= x X",
  async judge(call): Promise<Finding | undefined> {
    const { args, forecast } = call;
    const selection = select(call, args.operands);
    const excludes = known(args.flags.get("exclude") ?? []);
    if (!selection || !excludes || args.has("dry-run", "interactive") || (args.has("x") && args.has("X"))) return;
    if (!args.has("force") && await needsForce(call)) return undefined;
    const flags = [
      // A second `-f` also removes nested repositories.
      (args.flags.get("force")?.length ?? 0) > 1 ? "-ff" : "-f",
      ...["d", "x", "X"].filter((flag) => args.has(flag)).map((flag) => `-${flag}`),
      ...excludes.map((pattern) => `--exclude=${pattern}`),
    ];
    const [report, now] = await Promise.all([
      forecast.git.read([...call.globals, "clean", "-n", ...flags, "--", ...selection.pathspecs]),
      forecast.changes({ ...selection, pathspecs: args.operands.length > 0 ? selection.pathspecs : ["."] }),
    ]);
    const removed = new Set(
      [...report.matchAll(/^Would remove (.*)$/gm)].map(([, name]) => pathOf(call, unquote(name!))),
    );
    // The dry run cannot know of a file that an earlier step takes out of the index. Without `-d` or a pathspec, such a
    // file goes only if its directory is tracked.
    const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("/"));
    const parents = await typesIn(
      call,
      "HEAD",
      now.filter(({ wasStaged }) => wasStaged).map(({ path }) => parentOf(path)),
    );
    const takesUnstaged = (path: string): boolean =>
      !args.has("X", "exclude") &&
      (args.has("d") || args.operands.length > 0 || parents.get(parentOf(path)) === "tree");
    const changes = now.filter(({ path, untracked, ignored, wasStaged }) =>
      (untracked || ignored) && (isAtOrBelow(path, removed) || (wasStaged && takesUnstaged(path)))
    );
    return {
      type: "discard",
      command: "clean",
      changes: [...changes, ...insideIgnored(removed, now)],
      narrower: ["clean", ...flags],
    };
  },
};

async function needsForce({ settings, forecast }: Call): Promise<boolean> {
  const key = "clean.requireforce";
  return isOn(settings.get(key) ?? (await forecast.git.settings()).get(key) ?? "true");
}

/** The removed paths that lie in an ignored directory, which the status names only as a whole. */
function insideIgnored(removed: Set<string>, changes: Change[]): Change[] {
  const ignored = new Set(changes.filter((change) => change.ignored).map(({ path }) => path));
  return [...removed].filter((path) => !ignored.has(path) && isAtOrBelow(path, ignored))
    .map((path) => ({ path, ignored: true }));
}

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** A name as git prints it: in C's quotes if it has a control character, a quote or a backslash. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name.slice(1, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code: string) => code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}
