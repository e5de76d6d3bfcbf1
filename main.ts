import { calledAs } from "./src/cli/called_as.ts";
import { hookFlags } from "./src/cli/hook_flags.ts";
import { main } from "./src/cli/main.ts";
import { exitWith } from "./src/platform/process/exit.ts";
import { ownEnvironment } from "./src/platform/process/own.ts";
import { allowDeferredSuspension } from "./src/platform/process/suspend.ts";

/** bermuda has a `hook` command of its own, with subcommands, which must not seem to succeed. */
async function isBermudaHook([command, word = "-"]: string[]): Promise<boolean> {
  return command === "hook" && !word.startsWith("-") && await calledAs() === "bermuda";
}

/** Runs one command line, and returns its exit code. */
export async function run(args: string[]): Promise<number> {
  allowDeferredSuspension();
  // The hook runs on every tool call of every agent, so it does without the command line's machinery.
  const flags = await isBermudaHook(args) ? undefined : hookFlags(args);
  if (!flags) return await main(args, ownEnvironment());
  const { runHook } = await import("./src/cli/run_hook.ts");
  await runHook(flags, ownEnvironment());
  return 0;
}

if (import.meta.main) exitWith(run(Deno.args));
