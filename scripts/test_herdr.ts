import { join } from "node:path";
import { namedProgram } from "./lib/named_program.ts";
import { filesUnder, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";

// The real agents in herdr need what `test:agents` sets up, and run there.
function herdrTests(): string[] {
  return filesUnder(join(ROOT, "tests"))
    .filter((file) => file.endsWith("_test.ts") && !file.includes("/tests/agents-real/"))
    .filter((file) => /from "[./]*herdr\/rig\.ts"/.test(Deno.readTextFileSync(file)));
}

async function main(args: string[]): Promise<number> {
  if (!namedProgram("HERDR_BIN")) throw new Error("HERDR_BIN is not set; give it the path of herdr 0.8.2 or later");
  const paths = args.every((arg) => arg.startsWith("-")) ? herdrTests() : [];
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", join(ROOT, "scripts", "test.ts"), ...paths, ...args],
  }).spawn().status;
  return code;
}

if (import.meta.main) await runScript("test:herdr", () => main(Deno.args));
