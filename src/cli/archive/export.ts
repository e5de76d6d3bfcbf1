import { checkPolicy } from "../../agents/registry/policy.ts";
import { fileError } from "../../archive/errors.ts";
import { exportBus } from "../../archive/export.ts";
import { exportToFile } from "../../archive/export_file.ts";
import { Spool } from "../../archive/spool.ts";
import { counted, oneLine } from "../../platform/text.ts";
import { type Cli, OutputClosed } from "../cli.ts";
import { defineCommand } from "../definition.ts";

const PRINT_CHARS = 64 * 1024;

export default defineCommand({
  brief: "Write the whole bus as JSON lines",
  details: "It shows the bus at one moment, while agents go on working. A file is replaced only by a complete " +
    "export, and only you can read it. `muxbus import` restores it.",
  examples: ["muxbus export bus.jsonl", "muxbus export | gzip > bus.jsonl.gz"],
  flags: {},
  words: { name: "FILE", brief: "Where to write (else standard output)", min: 0, max: 1, complete: "path" },
  async run(cli, _flags, [file = "-"]): Promise<void> {
    checkPolicy(cli.env);
    if (file !== "-") {
      return cli.print(`exported ${counted(await exportToFile(cli.context, file), "record")} to ${oneLine(file)}`);
    }
    try {
      await toStdout(cli);
    } catch (error) {
      throw error instanceof OutputClosed ? error : fileError(error, "write", "the export");
    }
  },
});

// Through a spool, since an export starts again if a thread is pruned under it, and a slow reader makes that likelier.
async function toStdout(cli: Cli): Promise<void> {
  const spool = new Spool();
  await exportBus(cli.context, spool);
  let text = "";
  for (const line of spool.lines()) {
    if (text.length > PRINT_CHARS) {
      cli.print(text);
      text = "";
    }
    text += text ? `\n${line}` : line;
  }
  cli.print(text);
}
