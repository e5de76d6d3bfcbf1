import { RE2JS } from "re2js";
import { BusError, describeError } from "../../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";

// The cost of each character grows with the compiled pattern, which counted repeats such as `.{1000}` blow up.
const MAX_INSTRUCTIONS = 1000;

/** A client's `grep`. A RegExp could backtrack for hours, and the daemon would serve nobody meanwhile. */
export function linearPattern(text: string): Pick<RegExp, "test"> {
  const pattern = compile(withinLimit("grep", text, MAX_NAME));
  if (pattern.programSize() <= MAX_INSTRUCTIONS) return pattern;
  throw new BusError("too_large", `grep compiles to over ${MAX_INSTRUCTIONS} steps`, { hint: "use smaller counts" });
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
