import { basename, join, resolve } from "node:path";
import { type Env, firstSet } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { absolutePath } from "../../platform/files.ts";
import { selfCommand } from "../../platform/self.ts";
import type { Harness } from "../harness.ts";

/** The directory in which an agent keeps the user's settings. */
export function configDirectory({ wiring: { directory } }: Harness, env: Env): string {
  const moved = firstSet(env, directory.variable)?.value;
  const path = moved === undefined ? `~/${directory.usual}` : join(moved, directory.below ?? "");
  if (/^~(\/|$)/.test(path) && !env.HOME) {
    throw new BusError("no_home", "HOME is not set", { hint: `set it, or ${directory.variable}` });
  }
  return resolve(absolutePath(expandHome(path, env)));
}

/** Whether an agent's command is on PATH or its config directory exists. Its program is never run. */
export function isInstalled(harness: Harness, env: Env): boolean {
  return findProgram(harness.kind, env) !== undefined || Boolean(tryStat(configDirectory(harness, env))?.isDirectory);
}

/** The real file that a shell would run for `program`, if any. */
export function findProgram(program: string, env: Env): string | undefined {
  const candidates = program.includes("/")
    ? [expandHome(program, env)]
    : (env.PATH ?? "").split(":").filter(Boolean).map((folder) => join(folder, program));
  const found = candidates.find((path) => {
    const info = tryStat(path);
    return info?.isFile && ((info.mode ?? 0) & 0o111) !== 0;
  });
  return found && Deno.realPathSync(found);
}

/** Whether `program` runs muxbus, under whatever name. */
export function isMuxbus(program: string, env: Env): boolean {
  if (program === "muxbus") return true;
  const file = findProgram(program, env);
  return file !== undefined &&
    (basename(file) === "muxbus" || file === findProgram("muxbus", env) || file === selfCommand().join(" "));
}

function expandHome(path: string, env: Env): string {
  return path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, () => env.HOME ?? "");
}

// PATH may name folders that this user cannot enter.
function tryStat(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch {
    return undefined;
  }
}
