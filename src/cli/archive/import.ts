import { checkPolicy } from "../../agents/registry/policy.ts";
import { fileError } from "../../archive/errors.ts";
import { importArchive, type ImportCounts } from "../../archive/import/import.ts";
import { type Archive, parseArchive } from "../../archive/import/parse.ts";
import { Spool } from "../../archive/spool.ts";
import { startDaemon } from "../../ops/context.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG } from "../flags.ts";

const SOURCES = { muxbus: "a muxbus export", bermuda: "a bermuda log", herdlet: "a herdlet state file" };

export default defineCommand({
  brief: "Restore an export, or bring in herdlet's or bermuda's data",
  details: "It reads a muxbus export, herdlet's state file or the output of `bermuda thread log --json`, and tells " +
    "which from the content. It only adds, so it is safe on a bus that is in use, and safe to run again. " +
    "A bad file changes nothing.",
  examples: [
    "muxbus import bus.jsonl",
    "muxbus import ~/.herdlet.sock.state",
    "bermuda thread log --all --json --since 168h --limit 200 | muxbus import -",
  ],
  flags: { json: JSON_FLAG },
  words: { name: "FILE", brief: "The file, or - for standard input", min: 1, max: 1, complete: "path" },
  async run(cli, { json }, [file = ""]): Promise<void> {
    checkPolicy(cli.env);
    const archive = readArchive(file, cli.store.now());
    const counts = await importArchive(cli.context, archive);
    if (counts.added.mention) await startDaemon(cli.context);
    if (json) return cli.json({ source: archive.source, ...counts });
    const { added, present, skipped } = counts;
    cli.print(`read ${SOURCES[archive.source]}\nadded: ${listed(added) || "nothing"}`);
    if (listed(present)) cli.print(`already here: ${listed(present)}`);
    if (listed(skipped)) cli.print(`skipped, as expired or at odds with this bus: ${listed(skipped)}`);
  },
});

function readArchive(file: string, now: number): Archive {
  const name = file === "-" ? "standard input" : file;
  const spool = new Spool();
  try {
    return parseArchive(file === "-" ? Deno.stdin : Deno.openSync(file), name, spool, now);
  } catch (error) {
    throw fileError(error, "read", name);
  }
}

function listed(counts: ImportCounts["added"]): string {
  return Object.entries(counts)
    .map(([type, count]) => `${count} ${type}${count === 1 ? "" : type === "alias" ? "es" : "s"}`).join(", ");
}
