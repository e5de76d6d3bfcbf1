import { checkPolicy } from "../../agents/registry/policy.ts";
import { dirname } from "node:path";
import { exportBus } from "../../archive/export.ts";
import { Spool } from "../../archive/spool.ts";
import { BusError } from "../../platform/errors.ts";
import { removeIfPresent, statIfPresent } from "../../platform/files.ts";
import { onSignals, signalExitCode, STOP_SIGNALS } from "../../platform/process/signals.ts";
import { counted, oneLine } from "../../platform/text.ts";
import { stateDir } from "../../store/state_dir.ts";
import { type Cli, OutputClosed } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { fileError } from "./file_error.ts";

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
    try {
      await (file === "-" ? toStdout(cli) : toFile(cli, file));
    } catch (error) {
      if (error instanceof OutputClosed) throw error;
      throw fileError(error, "write", file === "-" ? "the export" : file);
    }
  },
});

// Through a spool, since an export starts again if a thread is pruned under it, and a slow reader makes that likelier.
async function toStdout(cli: Cli): Promise<void> {
  const spool = new Spool();
  await exportBus(cli.store, cli.env, spool);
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

async function toFile(cli: Cli, file: string): Promise<void> {
  const target = replaceable(cli, file);
  const draft = `${dirname(target)}/.muxbus-export-${crypto.randomUUID().slice(0, 8)}`;
  onSignals(STOP_SIGNALS, (signal) => {
    removeIfPresent(draft);
    Deno.exit(signalExitCode(signal));
  });
  const spool = new Spool(draft);
  try {
    const records = await exportBus(cli.store, cli.env, spool);
    spool.sync();
    Deno.renameSync(draft, target);
    cli.print(`exported ${counted(records, "record")} to ${oneLine(file)}`);
  } finally {
    removeIfPresent(draft);
  }
}

/** The path to rename onto: the file itself, if `file` is a link to it. */
function replaceable(cli: Cli, file: string): string {
  const found = statIfPresent(file);
  if (!found) return file;
  if (!found.isFile) {
    throw new BusError("cannot_write", `${file} is not a regular file`, { hint: "name one, or none for stdout" });
  }
  const path = Deno.realPathSync(file);
  const state = stateDir(cli.env);
  if (statIfPresent(state) && path.startsWith(`${Deno.realPathSync(state)}/store.`)) {
    throw new BusError("cannot_write", `${file} is part of the store itself`, { hint: "name another file" });
  }
  return path;
}
