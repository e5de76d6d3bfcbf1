import { describeHolder } from "../../leases/wording.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import { quoted, quotedName } from "../../platform/quoting.ts";
import { counted, firstChars } from "../../platform/text.ts";
import { type Message, messageText } from "../../threads/message.ts";

/** A list ends with the line that takes it past this many characters. */
export const MAX_LIST_CHARS: number = 12_000;

// Room for the longest message, unless most of it has to be escaped.
const MAX_QUOTE_CHARS = 40_000;

/** The first lines of a list, and how many were left out. */
export function fitted(lines: string[]): string[] {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length + 1) - line.length <= MAX_LIST_CHARS);
  const left = lines.length - kept.length;
  return left > 0 ? [...kept, `Left out for length: ${counted(left, "more line")}.`] : kept;
}

/** Somebody else's words, in quotes and within `maxChars`. */
export function quote(words: string, maxChars: number = MAX_QUOTE_CHARS): string {
  const whole = quoted(words);
  if (whole.length <= maxChars) return whole;
  let kept = maxChars;
  while (quoted(firstChars(words, kept)).length > maxChars) kept = Math.floor(kept * 0.9);
  return `${quoted(firstChars(words, kept))} (cut)`;
}

/** A message with its time, thread and author. */
export function messageLine(message: Message): string {
  const { at, thread, kind, resource, by } = message;
  const what = resource ? `${kind} of ${quotedName(resource)}` : kind;
  return `- ${formatDateTime(at)} [thread ${thread}] ${what} by ${describeHolder(by)}: ${quote(messageText(message))}`;
}
