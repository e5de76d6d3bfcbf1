import { RE2JS } from "re2js";
import { BusError, describeError } from "./errors.ts";
import { MAX_NAME, withinLimit } from "./limits.ts";
import type { LinearPattern } from "./pattern_search.ts";

// The cost of each character grows with the compiled pattern, which counted repeats such as `.{1000}` blow up.
const MAX_INSTRUCTIONS = 1000;

/** A client's `grep`. A RegExp could backtrack for hours, and the daemon would serve nobody meanwhile. */
export function linearPattern(text: string): LinearPattern {
  const pattern = compile(withinLimit("grep", text, MAX_NAME));
  if (pattern.programSize() <= MAX_INSTRUCTIONS) return pattern;
  throw new BusError("too_large", `grep compiles to over ${MAX_INSTRUCTIONS} steps`, { hint: "use smaller counts" });
}

/** The same pattern for RE2, unless it is too large, or needs what RE2 lacks: lookaround and backreferences. */
export function linearForm({ source, ignoreCase, multiline, dotAll }: RegExp): LinearPattern | undefined {
  // RE2 would take these for an octal escape and for the letter k.
  if (/\\[1-9k]/.test(source.replaceAll("\\\\", ""))) return undefined;
  const flags = (ignoreCase ? RE2JS.CASE_INSENSITIVE : 0) | (multiline ? RE2JS.MULTILINE : 0) |
    (dotAll ? RE2JS.DOTALL : 0);
  try {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source), flags);
    return pattern.programSize() <= MAX_INSTRUCTIONS ? pattern : undefined;
  } catch {
    return undefined;
  }
}

function compile(text: string): RE2JS {
  try {
    return RE2JS.compile(text, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
  } catch (error) {
    throw new BusError("bad_pattern", `invalid regex "${text}": ${describeError(error)}`, {
      hint: "the socket takes RE2's syntax, which has no lookaround and no backreference",
    });
  }
}
