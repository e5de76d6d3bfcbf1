import { parse as parseToml, TomlError } from "smol-toml";
import type { TomlTable, TomlTools } from "../harnesses/setup.ts";
import { BusError } from "../platform/errors.ts";

/** The tools with which a harness edits TOML as text. */
export const TOML_TOOLS: TomlTools = { parse, satisfies, cut };

function parse(text: string): TomlTable {
  try {
    return parseToml(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new BusError("bad_settings", `line ${error.line} is not valid TOML`) : error;
  }
}

function satisfies(text: string, condition: (table: TomlTable) => boolean): boolean {
  try {
    return condition(parse(text));
  } catch {
    return false;
  }
}

function cut(text: string, pattern: RegExp): string {
  const [tight, loose] = [text.replace(pattern, ""), text.replace(pattern, "$1")];
  const meaning = (table: TomlTable): string => Deno.inspect(table, { depth: Infinity, iterableLimit: Infinity });
  return satisfies(tight, (table) => meaning(table) === meaning(parse(loose))) ? tight : loose;
}
