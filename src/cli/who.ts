import { fileJson, whoHasFiles, whoHasUncommitted } from "../ops/files/who.ts";
import { MAX_FILES, whoLines } from "../ops/files/who_lines.ts";
import { defineCommand } from "./definition.ts";
import { JSON_FLAG, switchFlag } from "./flags.ts";

export default defineCommand({
  brief: "Show who holds, last wrote and has read files",
  details: "With no path, it lists this worktree's uncommitted files by author. An author is named\n" +
    'only when that is certain. "while NAME ran a command" means that no other agent ran one\n' +
    "then, though a person may have made the change. A read is stale if the file has changed since.",
  examples: ["muxbus who", "muxbus who src/schema.ts", "muxbus who src --json"],
  flags: { all: switchFlag(`Show every file of a list, not only ${MAX_FILES}`), json: JSON_FLAG },
  words: { name: "PATH", brief: "A file, or a directory for the known files under it", min: 0, complete: "path" },
  async run(cli, { all, json }, paths): Promise<void> {
    const { context, paint } = cli;
    const files = paths.length > 0 ? await whoHasFiles(context, paths) : await whoHasUncommitted(context);
    if (json) return cli.json(files.map(fileJson));
    const limit = all ? Infinity : MAX_FILES;
    const style = { paint, now: cli.store.now(), cwd: context.caller.cwd, limit, forMore: "--all shows them" };
    cli.print(whoLines(files, paths.length > 0, style).join("\n"));
  },
});
