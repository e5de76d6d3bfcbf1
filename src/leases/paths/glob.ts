/** Characters, as inclusive ranges of code points. */
export type CharSet = [low: number, high: number][];

/** Items in a row, where `"*"` stands for any number of any items. */
export type Sequence<T> = (T | "*")[];

/** The ways to read one part of a path: brackets are a class of characters, and also just themselves. */
export type Segment = Sequence<CharSet>[];

/** A glob without braces. Its `"*"` is `**`. */
export type Glob = Sequence<Segment>;

const LAST_CHAR = 0x10ffff;
const MAX_EXPANSIONS = 64;
const WITH_CLASSES = /\\.|\[[!^]?\]?[^\]]*\]|./gsu;
const WITHOUT_CLASSES = /\\.|./gsu;

/** `name` with its wildcards escaped. Brackets and braces always match themselves, so they need nothing. */
export function escapeName(name: string): string {
  return name.replace(/[\\*?]/g, "\\$&");
}

/** The name that a part of a glob spells. */
export function unescapeName(part: string): string {
  return part.replace(/\\(.)/gs, "$1");
}

/** `text` without its escaped characters, which leaves those that can have a meaning. */
export function unescapedChars(text: string): string {
  return text.replace(/\\./gs, "_");
}

/** The segment that matches `name` alone. */
export function literalSegment(name: string): Segment {
  return [Array.from(name, oneChar)];
}

/** One part of a glob, between slashes. */
export function parseSegment(part: string): Segment | "*" {
  if (part === "**") return "*";
  const readings = part.includes("[") ? [WITH_CLASSES, WITHOUT_CLASSES] : [WITHOUT_CLASSES];
  return readings.map((tokens) => (part.match(tokens) ?? []).map(parseToken));
}

/** The globs that the `{a,b}` in `text` stand for, or undefined if they are too many. */
export function expandBraces(text: string): string[] | undefined {
  const done: string[] = [];
  const pending = [text];
  while (pending.length > 0) {
    const next = pending.pop()!;
    const choices = expandOneBrace(next);
    if (choices) pending.push(...choices);
    else done.push(next);
    if (done.length + pending.length > MAX_EXPANSIONS) return undefined;
  }
  return done;
}

function expandOneBrace(text: string): string[] | undefined {
  const open: number[][] = [];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "{") open.push([at]);
    else if (text[at] === ",") open.at(-1)?.push(at);
    else if (text[at] === "}") {
      const cuts = open.pop() ?? [];
      if (cuts.length < 2) continue;
      const [before, after] = [text.slice(0, cuts[0]), text.slice(at + 1)];
      return cuts.map((cut, index) => before + text.slice(cut + 1, cuts[index + 1] ?? at) + after);
    }
  }
  return undefined;
}

function parseToken(token: string): CharSet | "*" {
  if (token === "*") return "*";
  if (token === "?") return [[0, LAST_CHAR]];
  return token.length > 1 && token.startsWith("[") ? parseClass(token.slice(1, -1)) : oneChar(unescapeName(token));
}

function parseClass(body: string): CharSet {
  const negated = /^[!^]/.test(body);
  const ranges: CharSet = [...body.slice(negated ? 1 : 0).matchAll(/\\?(.)(?:-\\?(.))?/gsu)]
    .map(([, low, high = low]): CharSet[number] => [low!.codePointAt(0)!, high!.codePointAt(0)!])
    .filter(([low, high]) => low <= high);
  if (!negated) return ranges;
  const gaps: CharSet = [];
  let from = 0;
  for (const [low, high] of ranges.sort((a, b) => a[0] - b[0])) {
    if (low > from) gaps.push([from, low - 1]);
    from = Math.max(from, high + 1);
  }
  return [...gaps, [from, LAST_CHAR]];
}

function oneChar(char: string): CharSet {
  const code = char.codePointAt(0)!;
  return [[code, code]];
}
