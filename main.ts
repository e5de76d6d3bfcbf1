import { hookFlags } from "./src/hook/flags.ts";
import { readEnvironment } from "./src/platform/env.ts";

/** bermuda has a `hook` command of its own, with subcommands, which must not seem to succeed. */
async function isBermudaHook([command, word = "-"]: string[]): Promise<boolean> {
  if (command !== "hook" || word.startsWith("-")) return false;
  return await (await import("./src/platform/self.ts")).calledAs() === "bermuda";
}

if (import.meta.main) {
  // The hook runs on every tool call of every agent, so it does without the command line's machinery.
  const flags = await isBermudaHook(Deno.args) ? undefined : hookFlags(Deno.args);
  if (flags) await (await import("./src/cli/run_hook.ts")).runHook(flags, readEnvironment());
  Deno.exit(flags ? 0 : await (await import("./src/cli/main.ts")).main(Deno.args, readEnvironment()));
}
