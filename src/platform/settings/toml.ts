import { parse, TomlError } from "smol-toml";
import { quoted } from "../quoting.ts";
import { firstChars } from "../text.ts";

/** Takes what is wrong in a file, and what to do about it. */
export type Complain = (message: string, hint: string, line?: number) => undefined;

/** The settings in a text, or the line of its first syntax error. */
export function parseToml(text: string): Record<string, unknown> | number {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (error instanceof TomlError) return error.line;
    throw error;
  }
}

/** Reports a syntax error in one of a file's `lines`. Pasted text can look right, so an odd character is named. */
export function complainOfSyntax(complain: Complain, lines: string[], line: number): void {
  const [odd] = /[“”‘’]|[^\S \t]/.exec(lines[line - 1]?.replace(/\r$|"[^"]*"|#.*/g, "") ?? "") ?? [];
  const code = odd?.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
  const hint = odd
    ? `retype the ${odd.trim() || `invisible U+${code}`} in it`
    : 'write each setting once, with text in quotes and commas in a list, as in tools = ["a", "b"]';
  complain("this is not valid TOML", hint, line);
}

/** The index of the first line that starts with `key`, as a setting or a table. The parser keeps no positions. */
export function indexOfKey(lines: string[], key: string): number {
  return lines.findIndex((line) => {
    const rest = line.replace(/^[\s[]*["']?/, "");
    return rest.startsWith(key) && /^["']?\s*[=.\]]/.test(rest.slice(key.length));
  });
}

/** Whether a value is a table. */
export function isTable(value: unknown): value is Record<string, unknown> {
  return describeValue(value) === "a table";
}

/** A value in a few words. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return quoted(firstChars(value, 40));
  if (typeof value !== "object") return String(value);
  return Array.isArray(value) ? "a list" : value instanceof Date ? "a date" : "a table";
}
