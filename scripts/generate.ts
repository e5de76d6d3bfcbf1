import { dirname, join } from "node:path";
import { SHELLS } from "../src/cli/completion/shells.ts";
import { CONFIG, ROOT } from "./lib/project.ts";
import { commandReference } from "./lib/reference.ts";
import { runScript } from "./lib/run.ts";

/** The text of each generated file, by its path in the project. */
export async function generatedFiles(): Promise<Map<string, string>> {
  return new Map([
    ...SHELLS.map(({ file, script }) => [`completions/${file}`, script] as const),
    ["docs/commands.md", await formatMarkdown(await commandReference())],
  ]);
}

async function formatMarkdown(text: string): Promise<string> {
  const args = ["fmt", "--config", CONFIG, "--ext", "md", "-"];
  const child = new Deno.Command(Deno.execPath(), { args, stdin: "piped", stdout: "piped" }).spawn();
  const [{ success, stdout }] = await Promise.all([child.output(), new Blob([text]).stream().pipeTo(child.stdin)]);
  if (!success) throw new Error("deno fmt refused the command reference");
  return new TextDecoder().decode(stdout);
}

if (import.meta.main) {
  await runScript("generate", async () => {
    for (const [path, text] of await generatedFiles()) {
      await Deno.mkdir(dirname(join(ROOT, path)), { recursive: true });
      await Deno.writeTextFile(join(ROOT, path), text);
      console.error(`generate: wrote ${path}`);
    }
    return 0;
  });
}
