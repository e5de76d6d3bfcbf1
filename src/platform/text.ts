// C0 and C1 controls except tab and line feed, and the characters that reorder or break a displayed line.
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** `text` made harmless for a terminal: control characters are spelled out, and only tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(UNPRINTABLE, (char) => {
    const code = char.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

/** `text` on one line, with each run of white space as one space. */
export function collapse(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** `text` as one harmless line. */
export function oneLine(text: string): string {
  return /[^ -~]|^ | $| {2}/.test(text) ? printable(collapse(text)) : text;
}

/** The first `count` characters of `text`, never half of one. */
export function firstChars(text: string, count: number): string {
  return text.length <= count ? text : Array.from(text.slice(0, count * 2)).slice(0, count).join("");
}

/** A count with its noun: `1 message`, `2 messages`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `word` as one word of a POSIX shell line. */
export function shellQuote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The last part of a path. */
export function lastPathPart(path: string): string {
  return path.split("/").findLast((part) => part !== "") ?? "";
}
