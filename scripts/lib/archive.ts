import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { SHELLS } from "../../src/cli/completion/shells.ts";
import { ROOT } from "./project.ts";
import { run } from "./run.ts";

/** Packs a binary with all that is installed beside it as `DIRECTORY/NAME.tar.gz`, and writes its `.sha256`. */
export async function packArchive(binary: string, directory: string, name: string, level: number = 6): Promise<string> {
  const stage = await Deno.makeTempDir();
  try {
    const top = join(stage, name);
    await Deno.mkdir(join(top, "completions"), { recursive: true });
    await Deno.copyFile(binary, join(top, "muxbus"));
    await Deno.copyFile(join(ROOT, "scripts", "install"), join(top, "install"));
    // Deno 1.41 leaves a compiled binary writable by everyone.
    for (const program of ["muxbus", "install"]) await Deno.chmod(join(top, program), 0o755);
    await Deno.copyFile(join(ROOT, "LICENSE"), join(top, "LICENSE"));
    for (const { file, script } of SHELLS) await Deno.writeTextFile(join(top, "completions", file), script);

    const archive = join(directory, `${name}.tar.gz`);
    const pack = 'set -o pipefail; tar -C "$1" --numeric-owner -cf - "$2" | gzip -n "-$3" > "$4"';
    // The variable keeps macOS from adding a file of attributes for each file.
    await run("bash", ["-c", pack, "bash", stage, name, String(level), archive], { env: { COPYFILE_DISABLE: "1" } });
    const digest = createHash("sha256").update(await Deno.readFile(archive)).digest("hex");
    await Deno.writeTextFile(`${archive}.sha256`, `${digest}  ${basename(archive)}\n`);
    return archive;
  } finally {
    await Deno.remove(stage, { recursive: true });
  }
}
