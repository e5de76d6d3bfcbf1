import { nameOf, parentOf, TEMPORARY } from "../disk.ts";
import { record, recordUnknown } from "../record.ts";
import { type Arg, assign, pathOf, type Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import { spelled } from "../words.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./program.ts";
import { allOf } from "./remove.ts";

/** `echo`. */
export function echo(call: Call): Status {
  const flags = /^-[neE]+$/.test(call.args[0] ?? "") ? call.args[0]! : "";
  const text = call.args.slice(flags ? 1 : 0).join(" ") + (flags.includes("n") ? "" : "\n");
  // Shells differ on whether `echo` reads a backslash.
  print(call, call.args.includes(undefined) ? spelled(undefined, call) : plain(text.includes("\\") ? undefined : text));
  return true;
}

/** `printf`, whose text is known if the format has no more than `%s`, `\n` and `\0`. */
export function printf(call: Call): Status {
  const [format = "", ...values] = call.args;
  if (format === "-v") assign(call.shell, values[0] ?? "", undefined);
  else if (call.args.includes(undefined)) print(call, spelled(undefined, call));
  else if (/%[^s]|\\[^n0]|\\0\d|^-/.test(format) || format.length * values.length > 10_000) print(call, plain());
  else {
    const filled = (mark: string): string => mark === "%s" ? values.shift() ?? "" : mark === "\\n" ? "\n" : "\0";
    let text = "";
    do text += format.replace(/%s|\\[n0]/g, filled); while (values.length > 0 && format.includes("%s"));
    print(call, plain(text));
  }
  return true;
}

/** `pwd`, `basename` and `dirname`. */
export function printPath(call: Call): Status {
  const { name, args, shell } = call;
  const [word, suffix] = args;
  let text: string | undefined;
  if (name === "pwd") text = shell.cwd && word === "-P" ? shell.disk.real(shell.cwd) : shell.cwd;
  else if (!word || /^-|\/$|\/\//.test(word) || args.includes(undefined)) text = undefined;
  else if (name === "dirname") text = word.includes("/") ? parentOf(word) : ".";
  else text = suffix && nameOf(word).slice(1).endsWith(suffix) ? nameOf(word).slice(0, -suffix.length) : nameOf(word);
  print(call, plain(text && `${text}\n`));
  return true;
}

/** `yes`, of whose endless text the start is enough. */
export function yes(call: Call): Status {
  print(call, plain(call.args.length === 0 || call.args[0] === "y" ? "y\n" : undefined));
  return undefined;
}

/** `ls`, whose text is known for files, or for one directory, in the plain format. */
export function ls(call: Call): Status {
  const { args, shell } = call;
  const options = readOptions(args, "I w T ignore hide");
  const words = options.operands.length > 0 ? options.operands : ["."];
  const paths = words.map((word) => pathOf(shell, word));
  const kinds = paths.map((path) => path && (shell.disk.isLink(path) ? undefined : shell.disk.kind(path)));
  let names: Arg[] | undefined;
  if (args.some((arg) => /^-.*[^1d]/.test(arg ?? "")) || kinds.includes(undefined)) names = undefined;
  else if (options.has("d") || !kinds.includes("directory")) names = words.filter((_, at) => kinds[at] !== "missing");
  else if (words.length === 1) names = shell.disk.list(paths[0]!)?.filter((name) => !name.startsWith("."));
  print(call, plain(names?.map((name) => `${name}\n`).join("")));
  return allOf(kinds.map((kind) => kind === undefined ? kind : kind !== "missing"));
}

/** `mktemp`. Its file gets a name that no step tells, so that text can be followed through it. */
export function mktemp(call: Call): Status {
  const { disk } = call.shell;
  const path = TEMPORARY + call.scope.budget.serial();
  disk.put(path, { text: "", kind: readOptions(call.args).has("d", "directory") ? "directory" : "file", from: [] });
  print(call, plain(`${path}\n`));
  return true;
}

/** `mkdir`, which changes no file, but lets later commands work. */
export function mkdir({ args, shell }: Call): Status {
  const options = readOptions(args, "m mode");
  const parents = options.has("p", "parents");
  return allOf(options.operands.map((word) => {
    const path = pathOf(shell, word);
    if (path === undefined) return undefined;
    const absent: string[] = [];
    let above = path;
    for (; above !== "/" && (shell.disk.kind(above) ?? "missing") === "missing"; above = parentOf(above)) {
      absent.unshift(above);
    }
    if (shell.disk.kind(above) === "file" || (!parents && absent.length !== 1)) return false;
    for (const made of absent) shell.disk.put(made, { kind: "directory", from: [] });
    return true;
  }));
}

/** `touch`, which keeps all of a file that exists. */
export function touch(call: Call): Status {
  const { disk } = call.shell;
  const options = readOptions(call.args, "d r t date reference");
  if (options.has("c", "no-create")) return true;
  return allOf(options.operands.map((word) => {
    const path = pathOf(call.shell, word);
    if (path === undefined) return void recordUnknown(call);
    if ((disk.kind(path) ?? "missing") !== "missing") return true;
    if (word!.endsWith("/") || disk.kind(parentOf(path)) === "missing") return false;
    record(call, { type: "edit", path });
    disk.put(path, { kind: "file", from: [] });
    return true;
  }));
}
