import { inside, nameOf } from "../disk.ts";
import { matcher } from "../glob.ts";
import { pathOf, type Status } from "../shell.ts";
import { plain, print } from "../streams.ts";
import { copy, type Sparing } from "./copy.ts";
import { readOptions } from "./options.ts";
import { runUnknown } from "./others.ts";
import type { Call } from "./program.ts";
import { removePath } from "./remove.ts";

/** The options whose effect is known. Any other may choose which files are copied. */
const KNOWN =
  /^-[avrzhPqcultpgoDiI]+$|^--(archive|verbose|recursive|compress|progress|quiet|checksum|update|delete|ignore-existing|exclude(=.*)?)$/;

/** `rsync` between local paths. */
export function rsync(call: Call): Status {
  const { args, shell } = call;
  const options = readOptions(args, "exclude e");
  if (options.has("n", "dry-run", "list-only") || options.operands.length < 2) return void print(call, plain());
  const excluded = args.flatMap((arg, at) =>
    arg === "--exclude" ? [args[at + 1] ?? ""] : arg?.startsWith("--exclude=") ? [arg.slice(10)] : []
  );
  const words = options.operands.filter((word) => word !== undefined);
  const target = pathOf(shell, words.pop());
  const unclear = args.some((arg) => arg === undefined || /^[^/]*:/.test(arg) || (arg[0] === "-" && !KNOWN.test(arg)));
  if (unclear || !target || excluded.some((pattern) => /\/./.test(pattern))) return runUnknown(call);

  const tests = excluded.map((pattern) => matcher(pattern.replace(/\/$/, "")));
  const sparing: Sparing = {
    all: options.has("ignore-existing"),
    newer: options.has("u", "update"),
    excludes: (name) => tests.some((test) => test(name)),
  };
  for (const word of words) {
    const path = pathOf(shell, word);
    const kind = path && shell.disk.kind(path);
    const whole = !/(^|\/)\.?$/.test(word);
    if (!path || kind === "missing" || (whole && sparing.excludes!(nameOf(path)))) continue;
    if (kind === "directory" && !options.has("a", "r", "archive", "recursive")) continue;
    const into = kind === "directory" ? whole : words.length > 1 || options.operands.at(-1)!.endsWith("/");
    if (into && shell.disk.kind(target) === "missing") shell.disk.put(target, { kind: "directory", from: [] });
    const to = whole && shell.disk.kind(target) === "directory" ? inside(target, nameOf(path)) : target;
    if (to === path) continue;
    if (kind === "directory" && options.has("delete") && words.length === 1) removeExtra(call, path, to, sparing);
    copy(call, path, to, sparing);
  }
  return undefined;
}

function removeExtra(call: Call, path: string, to: string, sparing: Sparing): void {
  const { disk } = call.shell;
  for (const name of disk.list(to) ?? []) {
    const [source, copied] = [inside(path, name), inside(to, name)];
    if (sparing.excludes!(name) || disk.isLink(source)) continue;
    if (disk.kind(source) === "missing") removePath(call, copied);
    else if (disk.kind(source) === "directory" && !disk.isLink(copied)) removeExtra(call, source, copied, sparing);
  }
}
