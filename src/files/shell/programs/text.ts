import { record, recordUnknown } from "../record.ts";
import { type Arg, pathOf, type Status } from "../shell.ts";
import { concat, contents, type Data, open, print, write } from "../streams.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./program.ts";

/** The programs that show the text of their files or input, each with its options that take a value. */
export const VIEWERS: Record<string, string> = {
  cat: "",
  tac: "s",
  head: "n c lines bytes",
  tail: "n c s lines bytes pid",
  nl: "b d f h i l n s v w",
  less: "p x",
  more: "n",
  bat: "l r H line-range language style theme color paging",
  batcat: "l r H line-range language style theme color paging",
  fold: "w width",
  expand: "t tabs",
  cut: "b c d f",
};

/** What a program reads: its files, or without any its input. */
export function inputOf(call: Call, files: readonly Arg[]): Data {
  return files.length > 0 ? concat(files.map((file) => contents(call, file))) : call.shell.input;
}

/** One of `VIEWERS`. */
export function view(call: Call): Status {
  const { name, args, shell } = call;
  const { operands } = readOptions(args, VIEWERS[name]);
  const data = inputOf(call, operands);
  print(call, name === "cat" && args.length === operands.length ? data : { ...data, text: undefined });
  const kinds = operands.map((word) => {
    const path = word === "-" ? undefined : pathOf(shell, word);
    return path && shell.disk.kind(path);
  });
  return kinds.includes("missing") || kinds.includes("directory")
    ? false
    : kinds.includes(undefined)
    ? undefined
    : true;
}

/** `sed`. BSD's `-i` takes its suffix as a word of its own, and GNU's has it attached. */
export function sed(call: Call): Status {
  const args = [...call.args];
  const flag = args.findIndex((arg) => /^-[Enrs]*i$/.test(arg ?? ""));
  if (flag >= 0 && /^(\.\w+)?$/.test(args[flag + 1] ?? "-")) args.splice(flag, 2, args[flag]! + args[flag + 1]);
  const options = readOptions(args, "e f l i? expression file line-length");
  const files = options.operands.slice(options.has("e", "f", "expression", "file") ? 0 : 1);
  if (options.has("i", "in-place")) return editInPlace(call, files, options.value("i", "in-place"));
  const script = options.value("e", "expression") ?? options.operands[0] ?? "";
  if (/(^|[;{/\d$])\s*g?w \S+$/.test(script.slice(-300))) recordUnknown(call, [script.split(" ").at(-1), ...files]);
  const { shows, from } = inputOf(call, files);
  print(call, { shows: script === "$=" ? [] : shows, from });
  return undefined;
}

/** Edits each file, and keeps a copy if there is a suffix for it. */
export function editInPlace(call: Call, files: readonly Arg[], suffix?: Arg): Status {
  for (const file of files) {
    const path = pathOf(call.shell, file);
    const kind = path && call.shell.disk.kind(path);
    if (path === undefined) recordUnknown(call);
    else if (kind !== "missing" && kind !== "directory") {
      if (suffix && !/[*/]/.test(suffix)) write(call, path + suffix, contents(call, path));
      record(call, { type: "edit", path });
      const entry = call.shell.disk.entry(path);
      if (entry) call.shell.disk.put(path, { ...entry, text: undefined });
    }
  }
  return undefined;
}

/** `tee`. */
export function tee(call: Call): Status {
  const options = readOptions(call.args);
  const { input } = call.shell;
  const sinks = options.operands.map((word) => open(call, word, options.has("a", "append")));
  for (const sink of sinks) sink?.(input, call);
  print(call, input);
  return !sinks.includes(undefined);
}

/** `sponge`. */
export function sponge(call: Call): Status {
  const options = readOptions(call.args);
  if (options.operands.length === 0) return tee(call);
  return write(call, options.operands[0], call.shell.input, options.has("a"));
}
