import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./lib/project.ts";
import { run, runScript } from "./lib/run.ts";

const VERSION = "0.14.0";
const PREFIX = join(ROOT, ".tools", `denokv-${VERSION}`);

/** The real KV Connect server, once this script has installed it. */
export const DENOKV: string = join(PREFIX, "bin", "denokv");

async function main(args: string[]): Promise<number> {
  if (!existsSync(DENOKV)) {
    console.error(`test:shared: building denokv ${VERSION} into .tools, which takes some minutes`);
    await run("cargo", ["install", "--locked", "--version", VERSION, "--root", PREFIX, "denokv"]);
  }
  const paths = args.every((arg) => arg.startsWith("-")) ? ["tests/shared-store"] : [];
  // The first run drives the binary, which may be built on an older Deno than the source runs on.
  const runs = [
    { target: "binary", args: ["run", "-A", join(ROOT, "scripts", "test.ts")] },
    { target: "source", args: ["test", "-A", "--no-check", "--parallel"] },
  ];
  for (const each of runs) {
    const options = { args: [...each.args, ...paths, ...args], cwd: ROOT, env: { MUXBUS_TEST_TARGET: each.target } };
    const { code } = await new Deno.Command(Deno.execPath(), options).spawn().status;
    if (code !== 0) return code;
  }
  return 0;
}

if (import.meta.main) await runScript("test:shared", () => main(Deno.args));
