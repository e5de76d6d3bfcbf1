import { parentOf, PIPE } from "./disk.ts";
import { record, recordRewrite, recordUnknown } from "./record.ts";
import { type Arg, type At, pathOf, type Shell } from "./shell.ts";

/** What is known of the text that a command reads or prints. */
export interface Data {
  /** The text itself, if the line tells it. */
  text?: string;
  /** The files that one would read by seeing it. */
  shows: readonly string[];
  /** The files, as they were before the line, from which it derives. */
  from: readonly string[];
}

/** Where a descriptor leads. */
export type Sink = (data: Data, at: At) => void;

const LONGEST_TEXT = 256 * 1024;

/** Text that derives from no file. */
export function plain(text?: string): Data {
  return { text, shows: [], from: [] };
}

/** `parts`, one after the other. */
export function concat(parts: readonly Data[]): Data {
  const known = parts.every(({ text }) => text !== undefined) &&
    parts.reduce((length, { text }) => length + text!.length, 0) <= LONGEST_TEXT;
  return {
    text: known ? parts.map(({ text }) => text).join("") : undefined,
    shows: [...new Set(parts.flatMap(({ shows }) => shows))],
    from: [...new Set(parts.flatMap(({ from }) => from))],
  };
}

/** The text of the file that `word` names. */
export function contents({ shell, scope }: At, word: Arg): Data {
  if (word === "-" || word === "/dev/stdin") return shell.input;
  const path = pathOf(shell, word);
  const kind = path && shell.disk.kind(path);
  if (path === "/dev/null") return plain("");
  if (!path) return { shows: [], from: [...scope.captured] };
  if (kind === "missing" || kind === "directory") return plain();
  scope.reading?.add(path);
  const entry = shell.disk.entry(path);
  return { text: entry?.text, shows: entry?.shows?.length ? entry.shows : [path], from: shell.disk.sources(path) };
}

/** Writes to standard output. */
export function print(at: At, data: Data): void {
  at.shell.outputs[1]?.(data, at);
}

/** The output of the tool, which the agent sees. */
export function toAgent(data: Data, at: At): void {
  for (const path of data.shows) record(at, { type: "read", path });
}

/** Opens a file for writing, or gives undefined if that fails. */
export function open(at: At, word: Arg, append: boolean): Sink | undefined {
  const { disk, outputs } = at.shell;
  const path = pathOf(at.shell, word);
  if (word === "") return undefined;
  if (path === undefined) {
    recordUnknown(at);
    return ({ from }, { scope }) => from.forEach((source) => scope.captured.add(source));
  }
  if (path.startsWith("/dev/")) {
    return outputs[path === "/dev/stdout" ? 1 : path === "/dev/stderr" ? 2 : Number(path.slice(8) || NaN)] ??
      (() => {});
  }
  const parent = disk.kind(parentOf(path));
  if (word!.endsWith("/") || disk.kind(path) === "directory" || parent === "missing" || parent === "file") {
    return undefined;
  }
  const races = !append && at.scope.reading?.has(path);
  record(at, { type: append ? "edit" : "replace", path });
  disk.put(path, append ? { ...contents(at, path), kind: "file", shows: [] } : { kind: "file", from: [], text: "" });
  return (data, writer) => {
    if (!races && data.from.includes(path)) recordRewrite(writer, path);
    writer.shell.disk.put(path, { ...concat([held(writer.shell, path), data]), kind: "file", shows: [] });
  };
}

/** Leads the shell's standard output into a new pipe, and gives the pipe's name. */
export function openPipe({ shell, scope }: At): string {
  const pipe = PIPE + scope.budget.serial();
  shell.disk.put(pipe, { kind: "file", from: [], text: "" });
  const sink: Sink = (data, { shell }) => shell.disk.put(pipe, { ...concat([held(shell, pipe), data]), kind: "file" });
  shell.outputs = { ...shell.outputs, 1: sink };
  return pipe;
}

/** What the line has written to a pipe or a file. */
export function held(shell: Shell, path: string): Data {
  const { text, shows = [], from = [] } = shell.disk.entry(path) ?? {};
  return { text, shows, from };
}

/** Writes `data` to a file once all of it has been read, and tells whether that works. */
export function write(at: At, word: Arg, data: Data, append = false): boolean {
  const sink = open({ ...at, scope: { ...at.scope, reading: undefined } }, word, append);
  sink?.(data, at);
  return sink !== undefined;
}
