import { hookFlags } from "./src/hook/flags.ts";
import { readEnvironment } from "./src/platform/env.ts";

if (import.meta.main) {
  // The hook runs on every tool call of every agent, so it does without the command line's machinery.
  const flags = hookFlags(Deno.args);
  if (flags) await (await import("./src/cli/run_hook.ts")).runHook(flags, readEnvironment());
  Deno.exit(flags ? 0 : await (await import("./src/cli/main.ts")).main(Deno.args, readEnvironment()));
}
