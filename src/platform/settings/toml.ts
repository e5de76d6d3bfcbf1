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
