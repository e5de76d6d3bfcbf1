import type { TurnResult } from "../agents/answers/result.ts";
import { faultOf } from "../ops/agents/result.ts";
import { describeError } from "../platform/errors.ts";
import { isTerminal, write } from "../platform/stdio.ts";
import { printable } from "../platform/text.ts";
import type { Cli } from "./cli.ts";

/** Prints a turn's answer, and why the turn failed if it did. Returns the exit code. */
export function showResult(cli: Cli, result: TurnResult, json: boolean): number {
  const { text } = result;
  if (json) cli.envelope(result);
  else if (text) {
    // A file or a pipe gets the answer's own bytes, and its last line is ended as any command's is.
    const shown = isTerminal("stdout") ? printable(text) : text;
    write("stdout", shown.endsWith("\n") ? shown : `${shown}\n`);
  }
  const fault = faultOf(result);
  if (fault) cli.notice(describeError(fault));
  return fault ? 1 : 0;
}
