import { valueAt } from "../payload.ts";
import type { FileEdit, SetupTools, TomlTable } from "../setup.ts";

const FILE = "config.toml";
const NOTE = "# muxbus setup";
const TABLE = "[sandbox_workspace_write]";
const OUR_ROOT = /(\r?\n)[ \t]*".*", # muxbus setup\r?\n/;
const OUR_LIST = /\r?\nwritable_roots = \[\s*\] # muxbus setup/;
const OUR_TABLE = /(^|\r?\n)\[sandbox_workspace_write\] # muxbus setup\r?\n(?=\s*(\[|$))/;

/** Lets Codex's sandbox write to the state directory. `thread with` needs that, since it is on no allow-list. */
export function sandbox(tools: SetupTools): FileEdit {
  const { toml } = tools;
  const stateDir = tools.stateDir();
  const isOpen = (config: TomlTable): boolean =>
    config.sandbox_mode === "danger-full-access" ||
    rootsOf(config).some((root) => `${stateDir}/`.startsWith(String(root).replace(/\/*$/, "/")));
  return {
    name: "sandbox",
    file: FILE,
    blank: "",
    add(text): string | undefined {
      const config = toml.parse(text ?? "");
      // Permission profiles take the place of this table, and the two do not mix.
      if (isOpen(config) || config.default_permissions !== undefined) return text;
      return attempts(text ?? "", stateDir).find((attempt) => toml.satisfies(attempt, isOpen)) ?? text;
    },
    remove(text, original): string | undefined {
      toml.parse(text);
      let rest = text;
      while (OUR_ROOT.test(rest)) rest = toml.cut(rest, OUR_ROOT);
      rest = toml.cut(rest.replace(OUR_LIST, ""), OUR_TABLE);
      toml.parse(rest);
      return rest === "" && text !== "" && original === undefined ? undefined : rest;
    },
    advice: (text) =>
      isOpen(toml.parse(text)) ? [] : [`let the sandbox write to ${stateDir} in ${FILE}, for \`thread with\``],
  };
}

/** The ways to add `root`: to an existing list, in a new list under an existing table, or in a new table. */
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

function rootsOf(config: TomlTable): unknown[] {
  const roots = valueAt(config, "sandbox_workspace_write", "writable_roots");
  return Array.isArray(roots) ? roots : [];
}
