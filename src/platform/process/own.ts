// This process's own pid, directory and variables. They say nothing of who is calling, which only a `Caller` does.
// Ask here for the process's own sake: to sign a lock, to name a temporary file, to find the state directory.
import { type Env, parseEnvironment } from "../env.ts";

/** This process's id. */
export function ownPid(): number {
  return Deno.pid;
}

/** This process's working directory, or undefined if it has been removed. */
export function ownDirectory(): string | undefined {
  try {
    return Deno.cwd();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** Calls `action` from inside `directory`. It is back before anything else runs, even if `action` returns a promise. */
export function fromDirectory<T>(directory: string, action: () => T): T {
  const before = ownDirectory() ?? "/";
  Deno.chdir(directory);
  try {
    return action();
  } finally {
    Deno.chdir(before);
  }
}

/** This process's environment, without the variables that are not UTF-8. */
export function ownEnvironment(): Env {
  // Deno 1 panics on such a variable, where later versions leave it out. Only Linux offers a way round.
  return (Deno.version.deno.startsWith("1.") && environmentFromProc()) || Deno.env.toObject();
}

function environmentFromProc(): Env | undefined {
  try {
    return parseEnvironment(Deno.readFileSync("/proc/self/environ"));
  } catch {
    return undefined;
  }
}

let lastHiding: Promise<unknown> = Promise.resolve();

/** Hides variables from the runtime while `work` runs. Programs that start afterwards inherit them as before. */
export function withoutVariables<T>(names: readonly string[], work: () => Promise<T>): Promise<T> {
  // One at a time, or the first to finish would put them back under the second.
  const hiding = lastHiding.then(async () => {
    const values = new Map(names.map((name) => [name, ownVariable(name)]));
    for (const [name, value] of values) if (value !== undefined) Deno.env.delete(name);
    try {
      return await work();
    } finally {
      for (const [name, value] of values) if (value !== undefined) Deno.env.set(name, value);
    }
  });
  lastHiding = hiding.catch(() => {});
  return hiding;
}

function ownVariable(name: string): string | undefined {
  try {
    return Deno.env.get(name);
  } catch {
    // It is not UTF-8, so the runtime takes it for unset too.
    return undefined;
  }
}
