import { SECOND } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { runTool, type ToolResult } from "../../platform/process/run_tool.ts";
import type { Worktree } from "../../platform/worktree.ts";

/** The caller's environment, and what stops git early. */
export interface GitOptions {
  env: Env;
  signal?: AbortSignal;
}

interface Extras {
  input?: string;
  /** Git sees an empty index. */
  withoutIndex?: boolean;
}

const TIME_LIMIT = 3 * SECOND;

// A hook runs outside the agent's sandbox, and the agent can write the repository's settings. So every setting that
// would make a reading command start a program is turned off. Filters have names, which `GitReader` looks up first.
const SAFE_SETTINGS: [string, string][] = [
  ["core.fsmonitor", "false"],
  ["core.hooksPath", "/dev/null"],
  ["core.quotePath", "false"],
];
// A partial clone fetches a missing object on demand, through a program that its settings name.
const SAFE_VARIABLES: Env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none", LC_ALL: "C" };
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|EXEC_PATH)$/;

/** Asks git about one worktree. It takes no lock, runs none of the repository's programs, and has 3 seconds in all. */
export class GitReader {
  readonly #deadline: number = performance.now() + TIME_LIMIT;
  #settings: Promise<Map<string, string>> | undefined;

  constructor(readonly worktree: Worktree, private readonly options: GitOptions) {}

  /** The aliases, the filters and the settings of `git clean`, by key. */
  settings(): Promise<Map<string, string>> {
    return this.#settings ??= this.#run(["config", "-z", "--get-regexp", "^(alias|filter|clean)\\."], [])
      .then((result) => new Map(fields(result.code === 1 ? "" : output(result)).map(keyAndValue)));
  }

  /** What a command that looks at no file prints, or undefined if it fails. */
  async lookUp(args: string[], extras: Extras = {}): Promise<string | undefined> {
    const { code, stdout } = await this.#run(args, [], extras);
    return code === 0 ? stdout : undefined;
  }

  /** What a command that may look at files prints. Throws `git_failed` if it fails. */
  async read(args: string[]): Promise<string> {
    const filters = [...(await this.settings()).keys()].filter((key) => key.startsWith("filter."));
    return output(await this.#run(args, filters.map((key) => [key, key.endsWith(".required") ? "false" : ""])));
  }

  #run(args: string[], overrides: [string, string][], { input, withoutIndex }: Extras = {}): Promise<ToolResult> {
    const settings = [...SAFE_SETTINGS, ...overrides];
    const env = {
      ...Object.fromEntries(Object.entries(this.options.env).filter(([name]) => KEPT_VARIABLE.test(name))),
      ...SAFE_VARIABLES,
      GIT_INDEX_FILE: withoutIndex ? `${this.worktree.gitDir}/no-such-index` : undefined,
      ...Object.fromEntries(settings.map(([, value], index) => [`MUXBUS_GIT_${index}`, value])),
    };
    // `-c` would cut a filter's name at an equals sign, which `--config-env` does not.
    const flags = settings.flatMap(([key, value], index) =>
      key.includes("=") ? [`--config-env=${key}=MUXBUS_GIT_${index}`] : ["-c", `${key}=${value}`]
    );
    const { root } = this.worktree;
    return runTool("git", ["--no-optional-locks", ...flags, "-C", root, `--work-tree=${root}`, ...args], {
      env,
      input,
      signal: this.options.signal,
      timeoutMs: Math.max(1, Math.round(this.#deadline - performance.now())),
    });
  }
}

/** The fields of an output that git wrote with `-z`. */
export function fields(text: string): string[] {
  return text.split("\0").slice(0, -1);
}

function keyAndValue(field: string): [string, string] {
  const end = field.indexOf("\n");
  return end < 0 ? [field, "true"] : [field.slice(0, end), field.slice(end + 1)];
}

function output({ code, stdout, stderr }: ToolResult): string {
  if (code === 0) return stdout;
  throw new BusError("git_failed", `git says: ${stderr.trim().split("\n")[0]!.replace(/^fatal: /, "")}`, {
    hint: "check that `git status` works there",
  });
}
