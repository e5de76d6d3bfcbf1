import { findWorktree } from "../../../platform/worktree.ts";
import { TEMPORARY } from "../disk.ts";
import { add, isTold, recordUnknown } from "../record.ts";
import type { Arg, Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import type { Call } from "./program.ts";

/** A program that may change any file. What it prints may derive from its input and from the files that it names. */
export function runUnknown(call: Call): Status {
  const { disk, input } = call.shell;
  const words = call.name.includes("/") ? [call.name, ...call.args] : call.args;
  const named = recordUnknown(call, [...words, ...[...words, input.text].flatMap(quotedPaths)]);
  print(call, { shows: [], from: [...input.from, ...named.flatMap((path) => disk.sources(path))] });
  return undefined;
}

/** The strings in a piece of code, as for `python -c`, that look like paths. */
function quotedPaths(code: Arg): string[] {
  return code?.slice(0, 32 * 1024).match(/(?<=["'`])[\w@./-]{0,200}[./][\w@-]{1,50}(?=["'`])/g) ?? [];
}

/** `git`. Its arguments are judged elsewhere. */
export function git(call: Call): Status {
  const { args, shell } = call;
  const { cwd } = shell;
  const elsewhere = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]
    .some((name) => shell.variables.has(name) || shell.exported.includes(name));
  if (cwd === undefined || !isTold(cwd) || elsewhere) return runUnknown(call);
  add(call, { type: "git", args: args.map((arg) => arg?.includes(TEMPORARY) ? undefined : arg), cwd });
  const root = args.join(" ") === "rev-parse --show-toplevel" ? findWorktree(shell.disk.real(cwd))?.root : undefined;
  print(call, plain(root && `${root}\n`));
  if (!/^(status|diff|log|show|add|commit|rev-parse|ls-files|grep|branch)$/.test(args[0] ?? "")) {
    shell.disk.stir();
  }
  return root ? true : undefined;
}
