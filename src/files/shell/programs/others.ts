import { findWorktree } from "../../../platform/worktree.ts";
import { TEMPORARY } from "../disk.ts";
import { isTold, recordUnknown } from "../record.ts";
import type { Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import type { Call } from "./program.ts";

/** A program that may change any file. What it prints may derive from its input and from the files that it names. */
export function runUnknown(call: Call): Status {
  const { disk, input } = call.shell;
  const named = recordUnknown(call, call.name.includes("/") ? [call.name, ...call.args] : call.args);
  print(call, { shows: [], from: [...input.from, ...named.flatMap((path) => disk.sources(path))] });
  return undefined;
}

/** `git`. Its arguments are judged elsewhere. */
export function git(call: Call): Status {
  const { args, shell, scope } = call;
  const { cwd } = shell;
  const elsewhere = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]
    .some((name) => shell.variables.has(name) || shell.exported.includes(name));
  if (cwd === undefined || !isTold(cwd) || elsewhere) return runUnknown(call);
  scope.steps.push({ type: "git", args: args.map((arg) => arg?.includes(TEMPORARY) ? undefined : arg), cwd });
  const root = args.join(" ") === "rev-parse --show-toplevel" ? findWorktree(shell.disk.real(cwd))?.root : undefined;
  print(call, plain(root && `${root}\n`));
  if (!/^(status|diff|log|show|add|commit|rev-parse|ls-files|grep|branch)$/.test(args[0] ?? "")) {
    shell.disk.stirred = true;
  }
  return root ? true : undefined;
}
