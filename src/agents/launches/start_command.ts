import type { Harness } from "../../harnesses/harness.ts";
import { harnessOfCommand, showsAs } from "../../harnesses/harnesses.ts";
import { lastingFlags } from "../../harnesses/start_flags.ts";
import { isShell } from "../../panes/shell.ts";
import { THREAD_VARIABLES } from "../../platform/caller_variables.ts";
import type { Env } from "../../platform/env.ts";
import { lastPathPart } from "../../platform/text.ts";
import type { StartCommand } from "./launch_records.ts";

const INTERPRETER = /^(node|bun)[\d.]*$/;

/** What lasts of a command for `spawn`, if it plainly starts a coding agent, be it through `env NAME=VALUE`. */
export function givenCommand(words: string[]): StartCommand | undefined {
  const isEnv = lastPathPart(words[0] ?? "") === "env";
  const at = isEnv ? words.findIndex((word, index) => index > 0 && !/^\w+=/.test(word)) : 0;
  const harness = at < 0 ? undefined : harnessOfCommand(words.slice(at));
  return harness &&
    { kind: harness.kind, program: words.slice(0, at + 1), flags: lastingFlags(harness.flags, words.slice(at + 1)) };
}

/** What lasts of the command line of a coding agent's process. Undefined if that is some other program's. */
export function seenCommand(harness: Harness, words: string[]): StartCommand | undefined {
  const isScript = INTERPRETER.test(lastPathPart(words[0] ?? "")) || isShell(words[0] ?? "");
  const at = isScript ? words.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  const program = words[at] ?? "";
  // An npm package's script may have any name, inside a folder that has the package's.
  const names = [lastPathPart(program), ...program.split("node_modules/").slice(1)];
  if (!names.some((name) => showsAs(harness, name))) return undefined;
  const flags = lastingFlags(harness.flags, words.slice(at + 1));
  return { kind: harness.kind, program: [program], seen: true, flags };
}

/** Those of `env` that a resumed agent needs again: for its thread, and for the directory that holds its sessions. */
export function lastingVariables(env: Env, harness?: Harness): Record<string, string> {
  const names = [...THREAD_VARIABLES, ...harness ? [harness.setup.directory.variable] : []];
  return Object.fromEntries(names.flatMap((name) => env[name] ? [[name, env[name]]] : []));
}
