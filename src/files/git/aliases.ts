// | The alias's text                         | Stands for                                 |
// | ---------------------------------------- | ------------------------------------------ |
// | `reset --hard`, `commit -m "save point"` | That command                               |
// | `!git reset --hard && git clean -fd`     | Those commands, at the top of the worktree |
// | Any other shell code                     | What cannot be told                        |

import { isBuiltIn } from "./commands.ts";
import { type Invocation, parseInvocation } from "./invocation.ts";
import type { GitReader } from "./run.ts";

const MAX_DEPTH = 4;
const MAX_COMMANDS = 8;
const WORD = /(?:'[^']*'|"[^"\\$`]*"|[\w@%+=:,./^~{}-])+|&&|;|(\S)/g;

/** The runs that `run` stands for. Undefined for an alias that cannot be read and may commit. */
export async function expandAliases(
  run: Invocation,
  git: GitReader,
  depth: number = 0,
): Promise<Invocation[] | undefined> {
  if (run.name === undefined || isBuiltIn(run.name)) return [run];
  const key = `alias.${run.name.toLowerCase()}`;
  const text = run.settings.get(key) ?? (await git.settings()).get(key);
  if (text === undefined || depth === MAX_DEPTH) return [];
  const isShell = text.startsWith("!");
  const commands = splitCommands(isShell ? text.slice(1) : `git ${text}`);
  if (!commands || commands.length > (isShell ? MAX_COMMANDS : 1)) return text.includes("commit") ? undefined : [];
  const runs: Invocation[] = [];
  for (const words of commands) {
    const args = words === commands.at(-1) ? [...words.slice(1), ...run.args] : words.slice(1);
    const inner = parseInvocation({ args, cwd: isShell ? git.worktree.root : run.directory! });
    inner.settings = new Map([...run.settings, ...inner.settings]);
    inner.pathspecFlags.unshift(...run.pathspecFlags);
    const expanded = await expandAliases(inner, git, depth + 1);
    if (!expanded) return undefined;
    runs.push(...expanded);
  }
  return runs;
}

/** The words of each command, if `text` is only runs of git with plain words, joined by `&&` or `;`. */
function splitCommands(text: string): string[][] | undefined {
  const commands: string[][] = [[]];
  for (const [word, special] of text.matchAll(WORD)) {
    if (special) return undefined;
    if (word === "&&" || word === ";") commands.push([]);
    else commands.at(-1)!.push(word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  }
  return commands.every(([program]) => program === "git") ? commands : undefined;
}
