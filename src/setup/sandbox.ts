import { parse, TomlError } from "smol-toml";
import { BusError } from "../platform/errors.ts";
import type { FileEdit } from "./file_edit.ts";

interface Config {
  sandbox_mode?: unknown;
  default_permissions?: unknown;
  sandbox_workspace_write?: { writable_roots?: unknown };
}

const NOTE = "# muxbus setup";
const TABLE = "[sandbox_workspace_write]";
const OUR_ROOT = /(\r?\n)[ \t]*".*", # muxbus setup\r?\n/;
const OUR_LIST = /\r?\nwritable_roots = \[\s*\] # muxbus setup/;
const OUR_TABLE = /(^|\r?\n)\[sandbox_workspace_write\] # muxbus setup\r?\n(?=\s*(\[|$))/;

/**
 * Lets Codex's sandbox write to the state directory, which `thread with` needs because no rule may lift it out.
 * No TOML library keeps layout, so each edit is made on the text and counts only if the parser agrees.
 */
export function sandboxPart(file: string, stateDir: string): FileEdit {
  const isOpen = (config: Config): boolean =>
    config.sandbox_mode === "danger-full-access" ||
    rootsOf(config).some((root) => `${stateDir}/`.startsWith(String(root).replace(/\/*$/, "/")));
  return {
    name: "sandbox",
    file,
    blank: "",
    add(text): string | undefined {
      const config = read(text ?? "");
      // Permission profiles take the place of this table, and the two do not mix.
      if (isOpen(config) || config.default_permissions !== undefined) return text;
      return attempts(text ?? "", stateDir).find((attempt) => meets(attempt, isOpen)) ?? text;
    },
    remove(text, original): string | undefined {
      read(text);
      let rest = text;
      while (OUR_ROOT.test(rest)) rest = cut(rest, OUR_ROOT);
      rest = cut(rest.replace(OUR_LIST, ""), OUR_TABLE);
      read(rest);
      return rest === "" && text !== "" && original === undefined ? undefined : rest;
    },
    advice: (text) =>
      isOpen(read(text)) ? [] : [`let the sandbox write to ${stateDir} in ${file}, for \`thread with\``],
  };
}

function attempts(text: string, root: string): string[] {
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  const item = `${eol}  ${JSON.stringify(root)}, ${NOTE}${eol}`;
  const list = `${eol}writable_roots = [${item}] ${NOTE}`;
  const after = (pattern: RegExp, addition: string): string[] =>
    [...text.matchAll(pattern)].map(({ 0: found, index = 0 }) =>
      text.slice(0, index) + found + addition + text.slice(index + found.length)
    );
  return [
    ...after(/writable_roots["']?\s*=\s*\[/g, item),
    ...after(/\[\s*["']?sandbox_workspace_write["']?\s*\].*/g, list),
    `${text}${text && eol}${TABLE} ${NOTE}${list}${eol}`,
  ];
}

// The line break before the cut goes too, unless the lines on either side would then run together.
function cut(text: string, pattern: RegExp): string {
  const [tight, loose] = [text.replace(pattern, ""), text.replace(pattern, "$1")];
  const meaning = (config: Config): string => Deno.inspect(config, { depth: Infinity, iterableLimit: Infinity });
  return meets(tight, (config) => meaning(config) === meaning(read(loose))) ? tight : loose;
}

function meets(text: string, condition: (config: Config) => boolean): boolean {
  try {
    return condition(read(text));
  } catch {
    return false;
  }
}

function read(text: string): Config {
  try {
    return parse(text.replace(/^\uFEFF/, ""), { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw error instanceof TomlError ? new BusError("bad_settings", `line ${error.line} is not valid TOML`) : error;
  }
}

function rootsOf(config: Config): unknown[] {
  const roots = config.sandbox_workspace_write?.writable_roots;
  return Array.isArray(roots) ? roots : [];
}
