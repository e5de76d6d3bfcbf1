import { withinLimit } from "../platform/limits.ts";
import { readStdin } from "../platform/stdio.ts";
import type { Words } from "./definition.ts";

// Room for a BOM and a last CRLF, which are not part of the text.
const FRAMING_BYTES = 5;

/** The words of a command that takes a text. */
export const TEXT_WORDS: Words = {
  name: "TEXT",
  brief: "The text. A lone - reads it from stdin, and -- protects a leading dash",
  min: 1,
};

/** The words joined by spaces or, for a lone `-`, standard input without its last line end. */
export async function readText(words: string[], what: string, limit: number): Promise<string> {
  if (words.length !== 1 || words[0] !== "-") return withinLimit(what, words.join(" "), limit);
  const text = await readStdin(what, limit + FRAMING_BYTES);
  return withinLimit(what, text.replaceAll("\r\n", "\n").replace(/\n$/, ""), limit);
}
