import { join } from "node:path";
import { shellQuote } from "../src/platform/text.ts";
import { makeBundle } from "./lib/bundle.ts";
import { runtimeFlags } from "./lib/compile.ts";
import { MAIN } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

/** Fills `directory` with this Deno and the bundle, and returns a script that runs them as muxbus. */
async function makeLauncher(directory: string): Promise<string> {
  const { script } = await makeBundle(MAIN, directory, { cached: true });
  const deno = join(directory, "deno");
  await Deno.copyFile(Deno.execPath(), deno);
  const command = [deno, "run", "--quiet", "--no-config", ...runtimeFlags("current"), script];
  return `#!/usr/bin/env bash
# Runs muxbus on Deno ${Deno.version.deno}, under the name by which this script was called.
DENO_NO_UPDATE_CHECK=1 exec -a "$0" ${command.map(shellQuote).join(" ")} "$@"`;
}

if (import.meta.main) {
  await runScript("launcher", async () => {
    const [directory] = Deno.args;
    if (!directory?.startsWith("/")) throw new Error("name the directory to fill, by its absolute path");
    console.log(await makeLauncher(directory));
    return 0;
  });
}
