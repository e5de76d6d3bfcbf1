import { join, relative, resolve } from "node:path";
import { build } from "./build.ts";
import { namedProgram } from "./lib/named_program.ts";
import { filesUnder, ROOT } from "./lib/project.ts";
import { runScript } from "./lib/run.ts";
import { type Tally, tally, verdict } from "./lib/tally.ts";

// These need programs that the other tests do not, and run only when named.
const SEPARATE_SUITES = ["tests/agents-real/", "tests/shared-store/"];

// The end-to-end tests of what differs between runtimes: the store, signals, sockets, terminals and pipes.
const ON_BOTH_RUNTIMES = [
  ...["cli", "hook", "collisions", "store", "store_formats", "faults_disk", "daemon", "socket", "mcp"],
  ...["with_signals", "with_death", "suspend", "board_terminal", "wait", "skill"],
].map((name) => `tests/e2e/${name}_test.ts`);

// Tests spend much of their time waiting, so a small machine runs more files at once than it has cores.
const JOBS = Math.max(4, navigator.hardwareConcurrency);

function testFiles(paths: string[]): string[] {
  if (paths.length === 0) {
    return testFiles([join(ROOT, "tests")]).filter((file) => !SEPARATE_SUITES.some((dir) => file.startsWith(dir)));
  }
  return paths.flatMap((path) => {
    // A task runs in the project's top directory; INIT_CWD is where the user stood.
    const files = [Deno.env.get("INIT_CWD") ?? ".", ROOT]
      .map((base) => filesUnder(resolve(base, path)).filter((file) => file.endsWith("_test.ts")))
      .find((found) => found.length > 0);
    if (!files) throw new Error(`no *_test.ts file at ${path}`);
    return files.map((file) => relative(ROOT, file));
  });
}

async function runTests(files: string[], flags: string[], target: "binary" | "bundle"): Promise<Tally> {
  // Holds every sandbox. Removing it also ends a daemon that started after its test's teardown.
  const scratch = await Deno.makeTempDir({ dir: "/tmp", prefix: "mb" });
  const report = join(scratch, "report.xml");
  try {
    const { success } = await new Deno.Command(Deno.execPath(), {
      args: ["test", "--allow-all", "--no-check", "--parallel", `--junit-path=${report}`, ...flags, ...files],
      cwd: ROOT,
      env: {
        MUXBUS_TEST_TARGET: target,
        MUXBUS_TEST_TMP: scratch,
        DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(JOBS),
      },
    }).spawn().status;
    return tally(await Deno.readTextFile(report).catch(() => ""), success);
  } finally {
    await Deno.remove(scratch, { recursive: true }).catch((error) => console.error(`test: ${error.message}`));
  }
}

async function main(args: string[]): Promise<number> {
  const flags = args.filter((arg) => arg.startsWith("-"));
  const paths = args.filter((arg) => !arg.startsWith("-"));
  const files = testFiles(paths);
  // A wrong path fails here, once, and not in every test.
  for (const variable of ["TMUX_BIN", "HERDR_BIN"]) namedProgram(variable);
  const { route } = await build();
  const runs = [await runTests(files, flags, "binary")];

  const e2e = paths.length === 0 ? testFiles(ON_BOTH_RUNTIMES) : files.filter((file) => file.startsWith("tests/e2e/"));
  if (route === "fallback" && e2e.length > 0) {
    console.log(`Releases use Deno ${Deno.version.deno}, so end-to-end tests now run on their bundle as well.`);
    runs.push(await runTests(e2e, flags, "bundle"));
  }
  const { line, success } = verdict(runs);
  console.log(line);
  return success ? 0 : 1;
}

if (import.meta.main) await runScript("test", () => main(Deno.args));
