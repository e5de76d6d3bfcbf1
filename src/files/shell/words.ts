import type { ParsedScript, Word, WordPart } from "unbash";
import { expandBraces, unescapeName } from "../../leases/paths/glob.ts";
import { expandGlob, quote } from "./glob.ts";
import { expandParameter, valuesOf } from "./parameters.ts";
import { after, type Arg, type At, inChild } from "./shell.ts";
import { type Data, held, openPipe, plain } from "./streams.ts";

// A word first becomes a pattern, in which a backslash quotes. Two marks, which no line can hold, stand in it:
/** Here one field ends and the next begins. */
const BREAK = "\x01";
/** Quotes stood here, so the field counts even if it is empty. */
const QUOTES = "\x02";

const LONGEST_PATTERN = 128 * 1024;
const MOST_IN_RANGE = 64;

/** The arguments that `word` expands to. Its substitutions are followed on the way. */
export function expandWord(word: Word, at: At): Arg[] {
  at.scope.budget.spend(1);
  if (!word.parts && !word.text.startsWith("~")) return [word.value];
  const pattern = patternOf(word, at, true);
  const braced = word.parts?.some(({ type }) => type === "BraceExpansion");
  const choices = pattern === undefined ? undefined : !braced ? [pattern] : withBraces(pattern);
  return choices?.flatMap((choice) => withHome(choice, at)?.split(BREAK) ?? [undefined])
    .filter((field) => field !== "")
    .flatMap((field) => (field && expandGlob(field.replaceAll(QUOTES, ""), at.shell)) || [undefined]) ?? [undefined];
}

/** The value of a word that is neither split nor matched against files, as in an assignment. */
export function expandText(word: Pick<Word, "text" | "parts">, at: At): Arg {
  const pattern = expandPattern(word, at);
  return pattern && unescapeName(pattern);
}

/** A word as a pattern, as in `case`. */
export function expandPattern(word: Pick<Word, "text" | "parts">, at: At): Arg {
  const pattern = patternOf(word, at, false);
  return pattern && withHome(pattern, at)?.replaceAll(QUOTES, "").replaceAll(BREAK, " ");
}

/** Follows a substitution, and gives the pipe into which it prints. */
export function capture(script: string | ParsedScript | undefined, at: At): string {
  if (!script) throw new SyntaxError("a substitution could not be parsed");
  let pipe = "";
  const outcome = inChild(at, (child) => {
    pipe = openPipe(child);
    return child.scope.run(script, child.shell, { ...child.scope, tested: true });
  });
  at.shell.disk = (after(outcome) ?? at.shell).disk;
  return pipe;
}

/** Text that the line spells out. If part of it is unknown, that part may hold what a substitution took. */
export function spelled(text: Arg, { scope }: At): Data {
  return text === undefined ? { shows: [], from: [...scope.captured] } : plain(text);
}

function patternOf(word: Pick<Word, "text" | "parts">, at: At, splits: boolean): Arg {
  const pattern = word.parts ? joined(word.parts.map((part) => partPattern(part, at, splits))) : unquoted(word.text);
  at.scope.budget.spend((pattern?.length ?? 0) / 64);
  return pattern;
}

function partPattern(part: WordPart, at: At, splits: boolean): Arg {
  switch (part.type) {
    case "Literal":
      return unquoted(part.text);
    case "Glob":
      return /["'$`]/.test(part.text) ? undefined : part.text;
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value.includes("\0") ? undefined : QUOTES + quote(part.value);
    case "DoubleQuoted":
    case "LocaleString":
      return quotedPattern(part.parts, at);
    case "BraceExpansion": {
      if (!part.parts) return unquoted(part.text);
      const inner = joined(part.parts.map((inner) => partPattern(inner, at, splits)));
      return inner && `{${inner}}`;
    }
    default: {
      const text = joined(valuesOfPart(part, at), " ");
      if (text === undefined || (splits && at.shell.variables.has("IFS"))) return undefined;
      const pattern = text.replace(/[\\{},~]/g, "\\$&");
      return splits ? pattern.replace(/[ \t\n]+/g, BREAK) : pattern;
    }
  }
}

/** The text of parts that stand in double quotes or in a here-document. */
export function expandQuoted(parts: readonly WordPart[], at: At): Arg {
  return joined(parts.map((part) => joined(valuesOfPart(part, at), " ")));
}

function quotedPattern(parts: readonly WordPart[], at: At): Arg {
  if (parts.length === 0) return QUOTES;
  return joined(
    parts.map((part) => joined(valuesOfPart(part, at).map((v) => v === undefined ? v : QUOTES + quote(v)), BREAK)),
  );
}

function valuesOfPart(part: WordPart, at: At): readonly Arg[] {
  const values = evaluate(part, at);
  for (const value of values) at.scope.budget.spend(0.2 + (value?.length ?? 0) / 128);
  return values;
}

function evaluate(part: WordPart, at: At): readonly Arg[] {
  switch (part.type) {
    case "Literal":
      return [part.value];
    case "SimpleExpansion":
      return valuesOf(at.shell, part.text.slice(1));
    case "ParameterExpansion":
      // Cutting tries a pattern at each place of the value.
      if (part.operation) {
        at.scope.budget.spend(Math.min(valuesOf(at.shell, part.parameter)[0]?.length ?? 0, 256) ** 2 / 100);
      }
      return expandParameter(part, at.shell, {
        text: (word) => expandText(word, at),
        pattern: (word) => expandPattern(word, at),
      });
    case "CommandExpansion": {
      // `$(< file)` is short for `$(cat < file)`.
      const short = /^\$\(\s*<[^<(]/.test(part.text) ? `cat ${part.text.slice(2, -1)}` : undefined;
      const { text, from } = held(at.shell, capture(short ?? part.script, at));
      for (const path of from) at.scope.captured.add(path);
      let end = text?.length ?? 0;
      while (text?.[end - 1] === "\n") end--;
      return [text?.slice(0, end)];
    }
    case "ProcessSubstitution":
      return [capture(part.script, at)];
    default:
      return [undefined];
  }
}

function unquoted(text: string): string {
  return text.replace(/\\(.)/gs, (_, char: string) => char === "\n" ? "" : quote(char));
}

function joined(pieces: readonly Arg[], between = ""): Arg {
  const length = pieces.reduce((sum, piece) => sum + (piece?.length ?? Infinity), 0);
  return length > LONGEST_PATTERN ? undefined : pieces.join(between);
}

function withHome(pattern: string, { shell }: At): Arg {
  if (!pattern.startsWith("~")) return pattern;
  const home = /^~(\/|$)/.test(pattern) ? valuesOf(shell, "HOME")[0] : undefined;
  return home && quote(home) + pattern.slice(1);
}

function withBraces(pattern: string): string[] | undefined {
  if (pattern.length > 1024) return undefined;
  const listed = pattern.replace(/(?<!\\)\{(0|[1-9]\d{0,8})\.\.(0|[1-9]\d{0,8})\}/g, (range, from, to) => {
    const length = to - from + 1;
    if (length < 2 || length > MOST_IN_RANGE) return range;
    return `{${Array.from({ length }, (_, index) => Number(from) + index)}}`;
  });
  return /\{-?\w+\.\.[-\w.]+\}/.test(listed) ? undefined : expandBraces(listed)?.reverse();
}
