import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Bundle } from "./bundle.ts";
import { ROOT } from "./project.ts";
import { run } from "./run.ts";
import { lockTool } from "./tools.ts";

/** How a binary was compiled: by the current Deno, or by the old one that needs no download. */
export type Route = "current" | "fallback";

/** The old Deno: it can serve as its own runtime in a compiled binary. */
export const FALLBACK_VERSION: string = "1.41.0";

/** Neither route can get a runtime to compile with. */
export class NoRuntime extends Error {}

// Ends a download that hangs; a refused one fails at once.
const COMPILE_DEADLINE_MS = 90_000;

/** The runtime's settings on a route, for `deno compile` and `deno run` alike. */
export function runtimeFlags(route: Route): string[] {
  const v8 = [
    // With V8's usual first megabyte, a short command would stop to collect its garbage.
    "--min-semi-space-size=4",
    // It would grow fourfold in the daemon and in a long wait, and never shrink.
    "--max-semi-space-size=4",
    // Waking another thread for each small batch of code holds up a short command for longer than compiling it.
    "--no-concurrent-sparkplug",
    // After 8 seconds, each waiter would spend 40 ms on shrinking a small heap. The old Deno heeds only the wider flag.
    route === "current" ? "--no-memory-reducer-for-small-heaps" : "--no-memory-reducer",
  ];
  const unstable = route === "current" ? [] : ["--unstable-net", "--unstable-fs", "--unstable-ffi", "--unstable-http"];
  return ["--allow-all", "--unstable-kv", ...unstable, `--v8-flags=${v8.join(",")}`];
}

/**
 * Whether a binary for `target` may keep compiled code between runs. Deno puts it into the temporary directory under a
 * fixed name, and runs it whoever wrote it. macOS gives each user such a directory, while Linux's /tmp is everybody's.
 */
export function keepsCode(target: string = Deno.build.target): boolean {
  return target.endsWith("-apple-darwin");
}

/** The flags that make it so, for `deno compile` and `deno run` alike. */
export function codeCacheFlags(target?: string): string[] {
  return keepsCode(target) ? [] : ["--no-code-cache"];
}

// Without these, a configuration found at build time would be baked into the binary.
const COMPILE = ["compile", "--no-config", "--no-lock", "--no-check"];
const COMPILE_ENV = { DENO_NO_PACKAGE_JSON: "1" };

/** Compiles a bundle with the current Deno, for `target` or this machine. False if it cannot download its runtime. */
export async function compileCurrent({ script, index }: Bundle, output: string, target?: string): Promise<boolean> {
  const signal = AbortSignal.timeout(COMPILE_DEADLINE_MS);
  const args = [
    ...COMPILE,
    ...runtimeFlags("current"),
    ...codeCacheFlags(target),
    ...(target ? ["--target", target] : []),
    "--include",
    index,
    "--output",
    output,
    script,
  ];
  try {
    await run(Deno.execPath(), args, { cwd: dirname(script), env: COMPILE_ENV, signal });
    return true;
  } catch (error) {
    if (!signal.aborted && !/denort|base binary/.test(String(error))) throw error;
    return false;
  }
}

/** Compiles a bundle with the old Deno, for where the current one cannot download its runtime. */
export async function compileFallback({ script, index }: Bundle, output: string): Promise<void> {
  console.error(
    `build: Deno ${Deno.version.deno} cannot download its runtime; falling back to Deno ${FALLBACK_VERSION}`,
  );
  const deno = await fallbackDeno().catch((error: Error) => {
    throw new NoRuntime(error.message);
  });
  await run(deno, [...COMPILE, ...runtimeFlags("fallback"), "--include", index, "--output", output, script], {
    cwd: dirname(script),
    env: { ...COMPILE_ENV, DENORT_BIN: deno },
  });
}

async function fallbackDeno(): Promise<string> {
  const prefix = join(ROOT, ".tools", `deno-${FALLBACK_VERSION}`);
  const deno = join(prefix, "bin", "deno");
  using _lock = await lockTool(prefix);
  if (existsSync(deno)) return deno;

  console.error(`build: installing Deno ${FALLBACK_VERSION} from conda-forge into .tools`);
  await Deno.remove(prefix, { recursive: true }).catch(() => {});
  const args = ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", `deno=${FALLBACK_VERSION}`];
  for (const installer of ["micromamba", "mamba", "conda"]) {
    try {
      await run(installer, args);
      return deno;
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }
  throw new Error("the fallback needs micromamba, mamba or conda on PATH; install one, or let Deno reach the internet");
}
