/** The name that mentions everybody in a workspace. */
export const EVERYBODY: string = "all";

// An @ that follows what may be the first half of an email address is no mention. The range covers accented,
// Greek and Cyrillic letters, and leaves out the scripts that put no space between words.
const MENTION = /(?<![\w.+%\u00c0-\u052f-])@([\w.-]+(?:\/[\w.-]+)*)/g;

/** One `@name` in a text. */
export interface MentionSpan {
  /** Without the `@`. */
  name: string;
  /** Where the `@` stands. */
  start: number;
  end: number;
}

/** Every `@name` in a text. Dots, dashes and the like at a name's end belong to the sentence. */
export function mentionSpans(text: string): MentionSpan[] {
  return [...text.matchAll(MENTION)].flatMap((match) => {
    const name = trimName(match[1]!);
    return name ? [{ name, start: match.index, end: match.index + 1 + name.length }] : [];
  });
}

/** The names that a text mentions, once each whatever their letter case. */
export function mentionedNames(text: string): string[] {
  const names = new Map<string, string>();
  for (const { name } of mentionSpans(text)) if (!names.has(name.toLowerCase())) names.set(name.toLowerCase(), name);
  return [...names.values()];
}

/** What `a/b/c` may mean, best first: that agent, or else `a/b` or `a` with a slash after it. */
export function readings(name: string): string[] {
  const parts = name.slice(0, 1024).toLowerCase().split("/");
  return parts.map((_, dropped) => trimName(parts.slice(0, parts.length - dropped).join("/"))).filter(Boolean);
}

function trimName(name: string): string {
  let end = name.length;
  while (end > 0 && "._-/".includes(name[end - 1]!)) end--;
  return name.slice(0, end);
}
