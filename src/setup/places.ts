import { basename, join, resolve } from "node:path";
import { type Env, firstSet } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath } from "../platform/files.ts";
import { expandHome, startsAtHome } from "../platform/home.ts";
import { findProgram } from "../platform/process/programs.ts";
import { selfCommand } from "../platform/process/self.ts";
import type { Harness } from "../harnesses/harness.ts";

/** The directory in which an agent keeps the user's settings. */
export function configDirectory({ wiring: { directory } }: Harness, env: Env): string {
  const moved = firstSet(env, directory.variable)?.value;
  const path = moved === undefined ? `~/${directory.usual}` : join(moved, directory.below ?? "");
  if (startsAtHome(path) && !env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: `set it, or ${directory.variable}` });
  }
  return resolve(absolutePath(expandHomeVariable(path, env)));
}

/** Whether an agent's command is on PATH or its config directory exists. Its program is never run. */
export function isInstalled(harness: Harness, env: Env): boolean {
  return findProgram(harness.kind, env) !== undefined || isDirectory(configDirectory(harness, env));
}

/** Whether `program` runs muxbus, under whatever name. */
export function isMuxbus(program: string, env: Env): boolean {
  if (program === "muxbus") return true;
  const file = findProgram(expandHomeVariable(program, env), env);
  return file !== undefined &&
    (basename(file) === "muxbus" || file === findProgram("muxbus", env) || file === selfCommand().join(" "));
}

function expandHomeVariable(path: string, env: Env): string {
  return expandHome(path.replace(/^(\$HOME|\$\{HOME\})(?=\/|$)/, "~"), env);
}

function isDirectory(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}
