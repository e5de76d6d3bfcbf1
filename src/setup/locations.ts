import { basename, join, resolve } from "node:path";
import type { Harness } from "../harnesses/harness.ts";
import { type Env, firstSet } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { absolutePath, expandHome, startsAtHome } from "../platform/files.ts";
import type { Caller } from "../platform/process/caller.ts";
import { findProgram } from "../platform/process/programs.ts";
import { selfCommand } from "../platform/process/self.ts";
import { OLD_NAMES } from "./allowed_commands.ts";

/** What setup needs of its caller, to find files and programs. */
export type SetupCaller = Pick<Caller, "env" | "cwd">;

/** The directory in which an agent keeps the user's settings. */
export function configDirectory({ setup: { directory } }: Harness, { env, cwd }: SetupCaller): string {
  const moved = firstSet(env, directory.variable)?.value;
  const path = moved === undefined ? `~/${directory.usual}` : join(moved, directory.below ?? "");
  if (startsAtHome(path) && !env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: `set it, or ${directory.variable}` });
  }
  return resolve(absolutePath(expandHomeVariable(path, env), cwd));
}

/** Whether an agent's command is on PATH or its config directory exists. Its program is never run. */
export function isInstalled(harness: Harness, caller: SetupCaller): boolean {
  const isOnPath = !harness.setup.sharesName && locate(harness.kind, caller) !== undefined;
  return isOnPath || isDirectory(configDirectory(harness, caller));
}

/** Whether `program` runs muxbus, under whatever name. */
export function isMuxbus(program: string, caller: SetupCaller): boolean {
  if (program === "muxbus") return true;
  const file = locate(expandHomeVariable(program, caller.env), caller);
  return file !== undefined &&
    (basename(file) === "muxbus" || file === locate("muxbus", caller) || file === selfCommand().join(" "));
}

/** The old names that lead to muxbus on the caller's PATH. */
export function linkedNames(caller: SetupCaller): string[] {
  return OLD_NAMES.filter((name) => isMuxbus(name, caller));
}

function locate(program: string, { env, cwd }: SetupCaller): string | undefined {
  return findProgram(program, env, cwd ?? "/");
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
