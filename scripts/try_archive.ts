import { join, resolve } from "node:path";
import { ROOT } from "./lib/project.ts";
import { run, runScript } from "./lib/run.ts";

/** Installs a release archive with its own installer into a temporary prefix, and runs the demo on that binary. */
async function main([archive, ...rest]: string[]): Promise<number> {
  if (!archive || rest.length > 0) {
    throw new Error("name one archive, as in dist/release/muxbus-VERSION-PLATFORM.tar.gz");
  }
  const prefix = await Deno.makeTempDir({ prefix: "muxbus-try-" });
  try {
    await run("tar", ["-xzf", resolve(archive), "-C", prefix, "--strip-components", "1"]);
    await run(join(prefix, "install"), ["--prefix", prefix, resolve(archive)]);
    const args = ["run", "-A", join(ROOT, "scripts", "demo.ts")];
    const env = { MUXBUS_BIN: join(prefix, "bin", "muxbus") };
    return (await new Deno.Command(Deno.execPath(), { args, env }).spawn().status).code;
  } finally {
    await Deno.remove(prefix, { recursive: true });
  }
}

if (import.meta.main) await runScript("release:try", () => main(Deno.args));
