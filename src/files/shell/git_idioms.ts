// What one git command prints is unknown here, since nothing is run. These lines feed it to a second git command, and
// come to the same as a single one:
//
// | The line                                               | Is                      |
// | ------------------------------------------------------ | ----------------------- |
// | `git diff -- PATHS | git apply -R`                     | `git checkout -- PATHS` |
// | `git diff --name-only -- PATHS | xargs git checkout`   | `git checkout -- PATHS` |
// | `git checkout $(git diff --name-only -- PATHS)`        | `git checkout -- PATHS` |
import type { Command, Pipeline } from "unbash";
import { findWorktree } from "../../platform/worktree.ts";
import type { Shell } from "./shell.ts";

const PATHS = String.raw`(?: -- (?<paths>[\w./@ -]+?))?`;
const NAMES = `git diff --name-only(?: -z)?${PATHS}`;
const UNDO = "git (?:checkout|restore)(?: --)?";
const REVERSED_PATCH = new RegExp(String.raw`^git diff${PATHS} \| git apply (?:-R|--reverse)(?: -)?$`);
const UNDONE_NAMES = [
  new RegExp(String.raw`^${NAMES} \| xargs(?: -[0r]+)* ${UNDO}$`),
  new RegExp(String.raw`^${UNDO} \$\(${NAMES}\)$`),
];

/** The single git command that does what `node` does, if it is one of these idioms. */
export function plainGitFor(node: Command | Pipeline, { cwd, disk }: Shell): string | undefined {
  if (node.type === "Pipeline" && node.prefixes?.length) return undefined;
  const text = (node.type === "Command" ? [node] : node.commands).map(textOf).join(" | ");
  if (cwd === undefined || !text.startsWith("git ")) return undefined;
  const names = UNDONE_NAMES.map((idiom) => idiom.exec(text)).find((match) => match);
  // The names start at the worktree's root, so anywhere else the second command fails.
  const match = names && findWorktree(disk.real(cwd))?.root === disk.real(cwd) ? names : REVERSED_PATCH.exec(text);
  return match ? `git checkout -- ${match.groups?.paths ?? "."}` : undefined;
}

function textOf(node: Pipeline["commands"][number]): string {
  if (node.type !== "Command" || node.prefix.length > 0) return "?";
  return [node.name, ...node.args].map((word) => word?.text).join(" ");
}
