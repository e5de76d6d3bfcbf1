// An operation words its hints for the command line, which an MCP client may not have. The error's code decides:
//
// | The code is in | The client is told                                    |
// | -------------- | ----------------------------------------------------- |
// | `REWORDED`     | the next step in terms of the tools                   |
// | `PLAIN`        | the hint, which names no flag and no command          |
// | neither        | the hint as one for its user, such as a store's fault |
import type { ErrorCode } from "../platform/error_codes.ts";
import { BusError, causeOf } from "../platform/errors.ts";
import { quoted } from "../platform/quoting.ts";
import { firstChars, oneLine } from "../platform/text.ts";
import type { Tool } from "./tool.ts";

const MAX_CAUSE_CHARS = 4000;
const MAX_HINT_CHARS = 1000;

const PLAIN: ErrorCode[] = [
  "bad_path",
  "bad_thread_id",
  "bad_ttl",
  "deadlock",
  "inside_with",
  "invalid_params",
  "no_directory",
  "no_resource",
  "timeout",
  "usage",
];

const REWORDED: Partial<Record<ErrorCode, (error: BusError) => string | undefined>> = {
  already_ended: () => "the facts tool lists what stands, and post states a thing anew",
  empty_message: () => "give its words in text",
  gone: () => "a person may be able to resume it",
  held: (error) => afterRefusal(error, "claim with wait to queue"),
  no_repository: () => "name the files in paths",
  not_held: ({ hint }) => hint && "only the session or the command that took it can release it",
  thread_closed: () => "name another thread, or none",
  too_large: () => "stay within that limit: name a file in place of a long text, or retract a fact to make room",
  unknown_event: () => "news with recent shows the numbers; for an old event of another thread, give thread",
  unknown_fact: () => "the facts tool lists those that stand; for one of another thread, give thread",
  unknown_thread: ({ hint, details }) => details.suggestion ? hint : "leave thread out to use your own",
  wait_expired: (error) => afterRefusal(error, "claim again to wait longer"),
};

// The causes of these codes may start with the flag whose value is wrong. No other agent's words are in them.
const ABOUT_ARGUMENTS: ErrorCode[] = ["bad_ttl", "too_large", "usage"];

/** A tool's failure as one line: its code, its cause in quotes, and a next step that the client can take. */
export function describeFailure(error: unknown, tool: Tool): string {
  const known = error instanceof BusError ? error : new BusError("internal", causeOf(error));
  const cause = quoted(firstChars(causeFor(known, tool), MAX_CAUSE_CHARS));
  const hint = hintFor(known);
  return `failed (${known.code}): ${cause}${hint ? `; ${oneLine(firstChars(hint, MAX_HINT_CHARS))}` : ""}`;
}

/** A tool's arguments have the names of its command's flags. */
function causeFor({ code, message }: BusError, { args }: Tool): string {
  if (!ABOUT_ARGUMENTS.includes(code) || !message.startsWith("--")) return message;
  return message.replace(/--(\w+)/g, (flag, name) => Object.hasOwn(args, name) ? name : flag);
}

function hintFor(error: BusError): string | undefined {
  const reword = REWORDED[error.code];
  if (reword) return reword(error);
  return PLAIN.includes(error.code) ? error.hint : error.hint && `tell the user: ${error.hint}`;
}

function afterRefusal({ hint, details }: BusError, toWait: string): string | undefined {
  if (details.holder_gone) return "nobody is left to release it, so ask a person to break the lease";
  return details.would_deadlock ? hint : `${toWait}, or do other work until your news says that it is free`;
}
