import { BusError, describeError } from "./errors.ts";

const PYTHON_SPELLINGS: Record<string, string> = { "\\A": "^", "\\Z": "$", "(?P<": "(?<" };

/** A user's regular expression, with the flags in `always`. Python's leading `(?i)`, named groups, `\A` and `\Z` work too. */
export function parsePattern(text: string, always: string = ""): RegExp {
  const [inline = "", flags = ""] = /^\(\?([ims]+)\)/.exec(text) ?? [];
  const source = text.slice(inline.length).replace(
    /\\.|\(\?P<|\(\?P=(\w+)\)/g,
    (token, group?: string) => group ? `\\k<${group}>` : PYTHON_SPELLINGS[token] ?? token,
  );
  try {
    return new RegExp(source, [...new Set(flags + always)].join(""));
  } catch (error) {
    throw new BusError("bad_pattern", `invalid regex "${text}": ${describeError(error).split(": ").at(-1)}`, {
      hint: "put a backslash before a character that should stand for itself",
    });
  }
}
