import { record, recordUnknown } from "../record.ts";
import { type Arg, type At, pathOf, type Status } from "../shell.ts";
import { readOptions } from "./options.ts";
import type { Call } from "./program.ts";

/** Records that `path` is gone. */
export function removePath(at: At, path: string): void {
  record(at, { type: "remove", path });
  at.shell.disk.put(path, { kind: "missing", from: [] });
}

/** The status of a command that has one for each operand. */
export function allOf(statuses: Status[]): Status {
  return statuses.includes(false) ? false : statuses.includes(undefined) ? undefined : true;
}

/** Whether a question gets the answer yes. An agent's shell has no terminal, so only a pipe can give it. */
export function confirms({ shell }: At): boolean {
  return /^y/i.test(shell.input.text ?? "");
}

/** `rm`, `unlink` and `shred`. */
export function remove(call: Call): Status {
  const options = readOptions(call.args, call.name === "shred" ? "n s iterations size" : "");
  const mode = options.last("f", "force", "i", "interactive");
  const recursive = call.name === "rm" && options.has("r", "R", "recursive");
  const asks = mode?.[0] === "i"
    ? options.value("interactive") !== "never"
    : options.last("I", "f") === "I" && (recursive || options.operands.length > 3);
  if (asks && !confirms(call)) return undefined;
  const statuses = options.operands.map((word) => removeOne(call, word, recursive, mode?.[0] === "f"));
  return options.has("d", "dir") ? undefined : allOf(statuses);
}

/** `rmdir`, which has no step, since an empty directory holds no work. */
export function rmdir({ args, shell }: Call): Status {
  const options = readOptions(args);
  const statuses = options.operands.map((word) => {
    const path = pathOf(shell, word);
    if (path === undefined || shell.disk.stirred || shell.disk.kind(path) === undefined) return undefined;
    if (shell.disk.typeOf(path) !== "d" || shell.disk.list(path)?.length !== 0) return false;
    shell.disk.put(path, { kind: "missing", from: [] });
    return true;
  });
  return options.has("ignore-fail-on-non-empty") ? undefined : allOf(statuses);
}

function removeOne(at: At, word: Arg, recursive: boolean, force: boolean): Status {
  const { disk } = at.shell;
  const path = pathOf(at.shell, word);
  if (word === "") return force;
  if (path === undefined) return void recordUnknown(at);
  if (path === "/" || /(^|\/)\.\.?\/*$/.test(word!)) return false;
  const slashed = word!.endsWith("/");
  const kind = !slashed && disk.isLink(path) ? "file" : disk.kind(path);
  if (kind === "missing" || (kind === "file" && slashed)) return force;
  if (kind === "directory" && !recursive) return false;
  removePath(at, slashed && disk.isLink(path) ? disk.real(path) : path);
  return kind !== undefined || force || undefined;
}
