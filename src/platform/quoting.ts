import { printable } from "./text.ts";

// Every character that some terminal, program or model takes for the end of a line.
// deno-lint-ignore no-control-regex
const LINE_BREAK = /\r\n|[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]/;

/** Somebody else's words in double quotes, where they can neither start a line nor close a tag around them. */
export function quoted(words: string): string {
  return withoutEndTags(printable(JSON.stringify(words.toWellFormed())));
}

/** A name or a path that somebody else chose: as it is if it is one plain word, and otherwise quoted. */
export function quotedName(name: string): string {
  const isWord = /^[\p{L}\p{M}\p{N}_@%#$&=+*?~^.,:/{}[\]-]+(?<!:)$/u.test(name);
  return isWord ? name : quoted(name).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e");
}

/** `text` with `> ` before each line but the first, so that none can pass for a message of its own. */
export function quoteFurtherLines(text: string): string {
  return text.split(LINE_BREAK).join("\n> ");
}

/** `text` with no way to close a tag that an agent's program puts around it. */
export function withoutEndTags(text: string): string {
  return text.replaceAll("</", "<\\/");
}
