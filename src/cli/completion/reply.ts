import { firstChars, oneLine, printable } from "../../platform/text.ts";
import { withDeadline } from "../../platform/timers.ts";
import type { Cli } from "../cli.ts";
import { splitLine } from "./line.ts";
import { type Lookup, propose } from "./propose.ts";
import { findShell } from "./shells.ts";

// The shell is frozen until the reply comes, and a stalled store or daemon would never give one.
const DEADLINE_MS = 2000;
const NOTE_CHARS = 80;

/**
 * Answers a completion script. The first line is `values`, with a candidate on each further line, or `files LEAD`.
 * After any failure there is no output, and the exit code is 0 all the same.
 */
export async function reply(cli: Cli, [name = "", text = "", replaced = ""]: string[]): Promise<number> {
  try {
    const shell = findShell(name);
    if (!shell) return 0;
    const { words, partial, redirects } = splitLine(text, name);
    const lookup: Lookup = async (source) => {
      const { valuesOf } = await import("./values.ts");
      return await withDeadline(valuesOf(cli, source), DEADLINE_MS, () => new Error("no answer"));
    };
    const proposal = redirects ? { filesAfter: "" } : await propose(cli, words, partial, lookup);
    const kept = text.slice(0, text.length - replaced.length);
    const lines = "filesAfter" in proposal ? [`files ${proposal.filesAfter}`] : [
      "values",
      ...proposal
        .filter(({ value }) => printable(value) === value && !/[\t\n]/.test(value))
        .map(({ value, note }) => shell.format({ value, note: firstChars(oneLine(note ?? ""), NOTE_CHARS) }, kept)),
    ];
    cli.print(lines.join("\n"));
  } catch {
    // A message would land in the middle of the user's line.
  }
  return 0;
}
