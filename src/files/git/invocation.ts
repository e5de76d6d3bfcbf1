import { findWorktree, type Worktree } from "../../platform/worktree.ts";
import type { GitStep } from "../step.ts";

/** A word of a command. It is undefined if only the shell can know it. */
export type Word = string | undefined;

/** A run of git, split at its subcommand. */
export interface Invocation {
  /** The subcommand or alias. It is `help` if git would only print something. */
  name: Word;
  args: Word[];
  /** Where it runs, after each `-C`. Undefined if that is unknown, or if flags name the repository. */
  directory: string | undefined;
  /** What `-c` sets, by key in lower case. */
  settings: Map<string, string>;
  /** The flags that change how pathspecs match. */
  pathspecFlags: string[];
}

const WITHOUT_EFFECT =
  /^(-[pP]|--paginate|--no-(pager|optional-locks|replace-objects|lazy-fetch|advice)|--(exec-path|namespace|config-env|attr-source)=.*)$/s;

/** Reads git's own flags, which come before the subcommand. */
export function parseInvocation({ args, cwd }: Pick<GitStep, "args" | "cwd">): Invocation {
  const rest = [...args];
  const run: Invocation = { name: "help", args: rest, directory: cwd, settings: new Map(), pathspecFlags: [] };
  let namesRepository = false;
  while (rest.length > 0) {
    const word = rest.shift();
    if (!word?.startsWith("-")) {
      return { ...run, name: word, directory: namesRepository ? undefined : run.directory };
    } else if (word === "-C") {
      const to = rest.shift();
      run.directory = to === undefined || to.startsWith("/") ? to : run.directory && `${run.directory}/${to}`;
    } else if (word === "-c") {
      const [key, ...value] = rest.shift()?.split("=") ?? [];
      if (key) run.settings.set(key.toLowerCase(), value.length > 0 ? value.join("=") : "true");
    } else if (/^--(literal|glob|noglob|icase)-pathspecs$/.test(word)) {
      run.pathspecFlags.push(word);
    } else if (/^--(git-dir|work-tree|bare)(=|$)/.test(word)) {
      namesRepository = true;
      if (word === "--git-dir" || word === "--work-tree") rest.shift();
    } else if (!WITHOUT_EFFECT.test(word)) break;
  }
  return run;
}

/** The real directory of a run and its worktree, if both exist. */
export function locate(directory: string | undefined): { directory: string; worktree: Worktree } | undefined {
  const real = directory && realPath(directory);
  const worktree = real && findWorktree(real);
  return worktree ? { directory: real, worktree } : undefined;
}

/** The real path of something that exists. */
export function realPath(path: string): string | undefined {
  try {
    return Deno.realPathSync(path);
  } catch {
    return undefined;
  }
}
