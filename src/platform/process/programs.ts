import type { Env } from "../env.ts";

/** The real file that a shell in `cwd` would run for `program`, if any. */
export function findProgram(program: string, env: Env, cwd: string = "."): string | undefined {
  const places = program.includes("/")
    ? [program]
    : env.PATH?.split(":").map((folder) => `${folder || "."}/${program}`) ?? [];
  const found = places.map((path) => path.startsWith("/") ? path : `${cwd}/${path}`).find(isRunnable);
  return found && Deno.realPathSync(found);
}

function isRunnable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && ((mode ?? 0o111) & 0o111) !== 0;
  } catch {
    // PATH may name folders that this user cannot enter.
    return false;
  }
}
