import { inside, nameOf, parentOf } from "../disk.ts";
import { isTold, record, recordRewrite, recordUnknown } from "../record.ts";
import { type Arg, pathOf, type Status } from "../shell.ts";
import { contents, write } from "../streams.ts";
import { type Options, readOptions } from "./options.ts";
import type { Call } from "./program.ts";
import { allOf, confirms, removePath } from "./remove.ts";

/** Which existing files a copy or a move spares. */
export interface Sparing {
  all: boolean;
  newer: boolean;
  /** Whether to leave out a file or directory of this name. */
  excludes?(name: string): boolean;
  /** The suffix with which the old file is kept. */
  backup?: string;
}

const MOST_COPIED = 300;

/** `mv`, `cp`, `ln` and `install`. */
export function transfer(call: Call): Status {
  const { name, shell } = call;
  const options = readOptions(
    call.args,
    `t S target-directory suffix${name === "install" ? " m o g mode owner group" : ""}`,
  );
  if (name === "install" && options.has("d", "directory")) return undefined;
  const sources = [...options.operands];
  const targeted = options.has("t", "target-directory");
  const word = targeted
    ? options.value("t", "target-directory")
    : name === "ln" && sources.length === 1
    ? "."
    : sources.pop();
  const target = pathOf(shell, word);
  if (sources.length === 0 || word === "") return false;
  if (target === undefined) {
    for (const path of sources.flatMap((source) => contents(call, source).from)) call.scope.captured.add(path);
    return void recordUnknown(call, call.args);
  }
  const kind = shell.disk.kind(target);
  const exact = options.has("T", "no-target-directory") ||
    (name === "ln" && options.has("n", "h", "no-dereference") && shell.disk.isLink(target));
  const needsDirectory = targeted || sources.length > 1;
  const into = !exact && (kind === "directory" || (kind === undefined && (needsDirectory || word!.endsWith("/"))));
  if (options.has("parents", "exchange") || (!into && needsDirectory && sources.includes(undefined))) {
    return void recordUnknown(call, call.args);
  }
  if (!into && needsDirectory) return false;
  const sparing = sparingOf(call, options);
  return allOf(sources.map((source) => {
    if (source === undefined && into) return void recordUnknown(call, [target]);
    const to = into ? pathOf(shell, inside(target, nameOf(source!)))! : target;
    const path = pathOf(shell, source);
    if (!into && word!.endsWith("/") && (!path || shell.disk.kind(path) !== "directory")) return false;
    if (name === "install" && options.has("D") && shell.disk.kind(parentOf(to)) === "missing") {
      shell.disk.put(parentOf(to), { kind: "directory", from: [] });
    }
    return transferOne(call, source, to, options, sparing);
  }));
}

function sparingOf(call: Call, options: Options): Sparing {
  const mode = options.last("f", "force", "i", "interactive", ...call.name === "ln" ? [] : ["n", "no-clobber"])?.[0];
  // Only in `mv` and `ln` does a later -f undo these.
  const careful = call.name === "cp" ? options.last("i", "interactive", "n", "no-clobber")?.[0] : mode;
  const backs = options.has("b", "backup", "S", "suffix") && !/^(none|off)$/.test(options.value("backup") ?? "");
  const update = options.has("u", "update") ? options.value("update") ?? "older" : "all";
  return {
    all: careful === "n" || (careful === "i" && !confirms(call)) || update.startsWith("none") ||
      (call.name === "ln" && !mode && !backs),
    newer: update === "older",
    backup: backs ? options.value("S", "suffix") ?? "~" : undefined,
  };
}

function transferOne(call: Call, source: Arg, to: string, options: Options, sparing: Sparing): Status {
  const { name, shell: { disk } } = call;
  const path = pathOf(call.shell, source);
  if (path === to || source === "" || disk.kind(parentOf(to)) === "missing") return false;
  if (path === undefined || (name === "ln" && options.has("s", "symbolic"))) {
    if (disk.kind(to) === "directory" && !disk.isLink(to)) return false;
    if (!makeRoom(call, undefined, to, sparing)) return undefined;
    if (name !== "ln") return write(call, to, contents(call, source)) && undefined;
    record(call, { type: "replace", path: to });
    disk.put(to, { kind: undefined, from: [] });
    return true;
  }
  const kind = name === "mv" && disk.isLink(path) ? "file" : disk.kind(path);
  if (kind === "missing" || to.startsWith(`${path}/`)) return false;
  if (kind === "directory" && disk.kind(to) === "file") return false;
  if (name === "mv") {
    if (/(^|\/)\.\.?\/*$/.test(source!)) return false;
    if (disk.kind(to) === "directory" && (kind === "file" || disk.list(to)?.length !== 0)) return false;
    return makeRoom(call, path, to, sparing) ? move(call, path, to) && kind && true : undefined;
  }
  if (kind === "directory" && !(name === "cp" && options.has("r", "R", "a", "recursive", "archive"))) return false;
  return copy(call, path, to, sparing);
}

/** Copies a file, or a directory over whatever is at `to`. */
export function copy(call: Call, path: string, to: string, sparing: Sparing): Status {
  const { disk } = call.shell;
  const pending: [string, string][] = [[path, to]];
  const statuses: Status[] = [];
  for (const [from, onto] of pending) {
    const kind = disk.kind(from);
    if (kind !== "directory") {
      const data = contents(call, from);
      statuses.push(makeRoom(call, from, onto, sparing) ? write(call, onto, data) && kind && true : undefined);
    } else if (disk.kind(onto) !== "file" && (from === path || !disk.isLink(from))) {
      const names = disk.list(from)?.filter((name) => !sparing.excludes?.(name));
      if (!names || pending.length + names.length > MOST_COPIED) return void recordUnknown(call, [to]);
      if (disk.kind(onto) !== "directory") disk.put(onto, { kind, from: [] });
      for (const name of names) pending.push([inside(from, name), inside(onto, name)]);
    }
  }
  return allOf(statuses);
}

/** Whether `to` may be written. It makes the backup, if one is asked for. */
function makeRoom(call: Call, from: string | undefined, to: string, { all, newer, backup }: Sparing): boolean {
  const { disk } = call.shell;
  if (disk.kind(to) !== "file" && !disk.isLink(to)) return true;
  if (all) return false;
  if (newer && from && (disk.stat(from)?.mtime ?? Infinity) <= (disk.stat(to)?.mtime ?? Infinity)) return false;
  if (backup === undefined) return true;
  return write(call, to + backup, contents(call, to));
}

function move(call: Call, path: string, to: string): true {
  const { disk } = call.shell;
  const rewrites = disk.sources(path).includes(to);
  if (rewrites) recordRewrite(call, to);
  const whole = !rewrites && isTold(path) && isTold(to);
  if (whole) record(call, { type: "move", path, to });
  else if (disk.kind(path) !== "directory") record(call, { type: rewrites ? "edit" : "replace", path: to });
  disk.copy(path, to);
  if (whole) disk.put(path, { kind: "missing", from: [] });
  else removePath(call, path);
  return true;
}
