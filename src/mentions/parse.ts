// A name is made of the letters and digits of any script. Some languages put no space after a name, so only the list
// of agents can tell where it ends.
//
// | Text        | May mean, best first |
// | ----------- | -------------------- |
// | `@josé,`    | josé                 |
// | `@bob请看`  | bob请看, bob         |
// | `@田中さん` | 田中さん             |
// | `@shop/dev` | shop/dev, shop       |
// | `@shop/*`   | shop/*               |
// | `@%3:`      | %3                   |
import { paneIdIn } from "../agents/identity/record_ids.ts";

/** The name that mentions everybody in a workspace. */
export const EVERYBODY: string = "all";

const MAX_READ = 1024;
// The joiners stand inside words in Persian and the Indic scripts.
const JOINERS = "\u200c\u200d";
const WORD = String.raw`[\p{L}\p{Nd}_.-][\p{L}\p{M}\p{Nd}${JOINERS}_.-]*`;
// The id of an agent that is named after its pane may hold a sign or a colon, which would end any other name.
const MAYBE_PANE = String.raw`(?=([^\s\w]?\w+(?::\w+)?(?:-\d+)?)|)`;
// An @ that follows what may be the first half of an email address is no mention. The ranges cover accented,
// Greek and Cyrillic letters, and leave out the scripts that put no space between words.
const MENTION = String.raw`(?<![\w.+%\u00c0-\u052f\u1e00-\u1fff-])@${MAYBE_PANE}(${WORD}(?:/${WORD})*(?:/\*)?)?`;
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"]
  .map((script) => String.raw`\p{scx=${script}}`).join("");
const LATIN = String.raw`\p{sc=Latin}\w.\-`;
// A letter of another script after a Latin one, or the first of a script that needs no space before it.
const SCRIPT_CHANGE = String
  .raw`(?![\p{M}/])(?:(?=[^${LATIN}])(?<=[${LATIN}]\p{M}*)|(?=[${UNSPACED}])(?<=[^${UNSPACED}\p{M}/]\p{M}*))`;

/** One `@name` in a text. */
export interface MentionSpan {
  /** Without the `@`, and as far as it is surely a name. */
  name: string;
  /** Where the `@` stands. */
  start: number;
  end: number;
}

/** One thing that a mentioned name may mean. */
export interface Reading {
  /** As {@link foldName} gives it. */
  name: string;
  /** A slash follows it in the mention. */
  beforeSlash: boolean;
}

/** Every `@name` in a text. Dots, dashes and the like at a name's end belong to the sentence. */
export function mentionSpans(text: string): MentionSpan[] {
  return wholeNames(text).map(({ whole, start }) => {
    const name = trimName(whole.slice(0, scriptChanges(whole)[0])) || whole;
    return { name, start, end: start + 1 + name.length };
  });
}

/** The names that a text mentions, each as long as it may be, and once whatever its letter case. */
export function mentionedNames(text: string): string[] {
  const names = new Map<string, string>();
  for (const { whole } of wholeNames(text)) if (!names.has(foldName(whole))) names.set(foldName(whole), whole);
  return [...names.values()];
}

/** What a mentioned name may mean, best first: the whole of it, then what stands before a slash or another script. */
export function readings(name: string): Reading[] {
  const text = name.slice(0, MAX_READ);
  const slashes = [...text.matchAll(/\//g)].map(({ index }) => index);
  return [text.length, ...slashes, ...scriptChanges(text)].sort((a, b) => b - a)
    .map((end) => ({ name: foldName(trimName(text.slice(0, end))), beforeSlash: text[end] === "/" }))
    .filter((reading) => reading.name);
}

/** What the names in a project start with, if `name` mentions a whole project, as `shop/*` does. */
export function projectPrefix(name: string): string | undefined {
  return name.endsWith("/*") ? foldName(name.slice(0, -1)) : undefined;
}

/** A name in the form in which names are compared, which is the same for any letter case and either Unicode form. */
export function foldName(name: string): string {
  // Going through capitals joins ß with ss and ı with i. The final sigma and the dot of İ are left over.
  const folded = name.normalize("NFD").toLowerCase().toUpperCase().toLowerCase();
  return folded.replaceAll("ς", "σ").replaceAll("i\u0307", "i").normalize("NFC");
}

function wholeNames(text: string): { whole: string; start: number }[] {
  // Most texts mention nobody, and a pattern of Unicode classes takes a while to compile.
  if (!text.includes("@")) return [];
  return [...text.matchAll(new RegExp(MENTION, "gu"))]
    .map(({ 1: pane = "", 2: name = "", index }) => ({ whole: paneIdIn(pane) ? pane : trimName(name), start: index }))
    .filter(({ whole }) => whole);
}

function scriptChanges(name: string): number[] {
  if (paneIdIn(name) || projectPrefix(name)) return [];
  return [...name.matchAll(new RegExp(SCRIPT_CHANGE, "gu"))].map(({ index }) => index);
}

function trimName(name: string): string {
  let end = name.length;
  while (end > 0 && `._-/${JOINERS}`.includes(name[end - 1]!)) end--;
  return name.slice(0, end);
}
