import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { runtimeFlags } from "../../scripts/lib/compile.ts";
import { BINARY, CONFIG, MAIN, ROOT } from "../../scripts/lib/project.ts";
import { namedProgram } from "../../scripts/lib/named_program.ts";
import { run } from "../../scripts/lib/run.ts";
import { quote } from "./process.ts";

const TARGETS = ["binary", "bundle", "source", "macos"] as const;

/**
 * What the end-to-end tests drive: the built binary, or as MUXBUS_TEST_TARGET says, its bundle, main.ts, or main.ts with
 * its code for macOS.
 */
export const TARGET = TARGETS.find((name) => name === Deno.env.get("MUXBUS_TEST_TARGET")) ?? "binary";

let denoDir: Promise<string> | undefined;

/** Puts the target, named `muxbus`, and the tmux that TMUX_BIN or else PATH gives, into the directory `bin`. */
export async function installPrograms(bin: string): Promise<void> {
  const tmux = namedProgram("TMUX_BIN") ??
    Deno.env.get("PATH")?.split(delimiter).map((dir) => join(dir, "tmux")).find(existsSync);
  if (tmux) await Deno.symlink(await Deno.realPath(tmux), join(bin, "tmux"));
  await installMuxbus(bin, TARGET);
}

/** Puts a target, named `muxbus`, into the directory `bin`. */
export async function installMuxbus(bin: string, target: typeof TARGET): Promise<void> {
  const muxbus = join(bin, "muxbus");
  if (target === "binary") return await Deno.symlink(BINARY, muxbus);

  // The sandbox's HOME is empty, so Deno must be told where its packages are.
  denoDir ??= run(Deno.execPath(), ["info", "--json"]).then((info) => JSON.parse(info).denoDir);
  const program = target === "bundle"
    ? [...runtimeFlags("current"), "--no-config", `${BINARY}.bundle/main.js`]
    : ["--allow-all", "--config", CONFIG, target === "macos" ? join(ROOT, "tests/macos/main.ts") : MAIN];
  const command = [Deno.execPath(), "run", "--quiet", "--cached-only", ...program];
  const script = `#!/usr/bin/env bash
export DENO_DIR=${quote(await denoDir)} DENO_NO_UPDATE_CHECK=1 DENO_NO_PACKAGE_JSON=1
exec -a "$0" ${command.map(quote).join(" ")} "$@"
`;
  await writeExecutable(muxbus, script);
}

/** Writes a script that can be run at once. */
export async function writeExecutable(path: string, script: string): Promise<void> {
  // Written by a child: a fork for a parallel test would inherit this process's open file, and make it "text file busy".
  await run("sh", ["-c", 'printf %s "$1" > "$2" && chmod +x "$2"', "sh", script, path]);
}
