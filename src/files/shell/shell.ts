import type { Function as FunctionNode, ParsedScript } from "unbash";
import type { Step } from "../step.ts";
import type { Budget } from "./budget.ts";
import { type Disk, inside, parentOf } from "./disk.ts";
import type { Data, Sink } from "./streams.ts";

/** A word after expansion. It is undefined if only the shell can know it, and then may stand for several. */
export type Arg = string | undefined;

/** Whether a command succeeds, or undefined if it may go either way. */
export type Status = boolean | undefined;

/** The state of the shell at one point of one way through the line. Only `disk` is changed in place. */
export interface Shell {
  cwd: Arg;
  /** What `pushd` has put aside, the latest first. */
  directories: readonly Arg[];
  /** A list, since a variable may be an array. A name that is absent may have any value. */
  variables: ReadonlyMap<string, readonly Arg[]>;
  exported: readonly string[];
  functions: ReadonlyMap<string, FunctionNode["body"]>;
  /** `$0`, `$1` and so on, if they are known. */
  parameters: readonly Arg[] | undefined;
  /** The options that are on, by their long names. */
  options: readonly string[];
  input: Data;
  outputs: Readonly<Record<number, Sink | undefined>>;
  disk: Disk;
}

/** The shell after a command, if that succeeds and if it fails. A way that cannot happen is absent. */
export interface Outcome {
  ok?: Shell;
  failed?: Shell;
}

/** One run of a program that a line may make. */
export interface Run {
  words: readonly Arg[];
  cwd: Arg;
  background: boolean;
  /** The words of each `muxbus thread with` around it, among which are the resources that those take. */
  leased: readonly string[];
}

/** What surrounds a command. */
export interface Scope {
  steps: Step[];
  /** Where the runs of programs are collected, if anybody asks. */
  runs?: Run[];
  leased?: Run["leased"];
  budget: Budget;
  /** The files whose text went into a substitution or an unknown file, and that any unknown word or file may hold. */
  captured: Set<string>;
  /** Somewhere the line turns output into words, so that it is worth working out what a command prints. */
  listens: boolean;
  background: boolean;
  /** Its status is tested, so that `set -e` does not apply. */
  tested: boolean;
  depth: number;
  /** In a pipeline, the files that its commands read. Emptying one of them does not wait for its reader. */
  reading?: Set<string>;
  /** In a function, the variables that it has made its own. */
  locals?: string[];
  /** Where the ways that jump are collected. */
  jumps: Partial<Record<"exit" | "return" | "break" | "continue", Outcome[]>>;
  /** Follows nested code. It is a value here because the walk itself imports all that need it. */
  run(code: string | ParsedScript | FunctionNode["body"], shell: Shell, scope: Scope): Outcome;
}

/** A place in the line. */
export interface At {
  shell: Shell;
  scope: Scope;
}

/** A copy that can change apart from `shell`. */
export function fork(shell: Shell): Shell {
  return { ...shell, disk: shell.disk.fork() };
}

/** The outcome of a command that left `shell` with `status`. */
export function outcomeOf(shell: Shell, status: Status): Outcome {
  return { ok: status === false ? undefined : shell, failed: status === true ? undefined : shell };
}

/** `outcome` with two shells that can change apart. */
export function split({ ok, failed }: Outcome): Outcome {
  return { ok, failed: failed && failed === ok ? fork(failed) : failed };
}

/** The shell where two ways meet: what differs between them is unknown. */
export function join(a: Shell | undefined, b: Shell | undefined): Shell | undefined {
  if (!a || !b || a === b) return a ?? b;
  const both = fork(a);
  both.disk.join(b.disk);
  if (a.cwd !== b.cwd) both.cwd = undefined;
  if (!same(a.directories, b.directories)) both.directories = [undefined];
  if (!same(a.parameters, b.parameters)) both.parameters = undefined;
  if (a.variables !== b.variables) {
    both.variables = new Map([...a.variables].filter(([name, value]) => same(value, b.variables.get(name))));
  }
  if (a.functions !== b.functions) both.functions = new Map([...a.functions, ...b.functions]);
  both.exported = [...new Set([...a.exported, ...b.exported])];
  both.options = [...new Set([...a.options, ...b.options])];
  return both;
}

/** The outcome of taking any one of `outcomes`. */
export function anyOf(outcomes: Outcome[]): Outcome {
  return outcomes.reduce((a, b) => ({ ok: join(a.ok, b.ok), failed: join(a.failed, b.failed) }), {});
}

/** The shell after `outcome`, whatever the status. */
export function after(outcome: Outcome): Shell | undefined {
  return join(outcome.ok, outcome.failed);
}

/** Runs `body` in a child of the shell, of which only the status and the changes to the disk come back. */
export function inChild({ shell, scope }: At, body: (child: At) => Outcome): Outcome {
  const exit: Outcome[] = [];
  const ended = body({ shell: fork(shell), scope: { ...scope, jumps: { exit } } });
  const { ok, failed } = anyOf([ended, ...exit]);
  const back = (child: Shell | undefined): Shell | undefined => child && { ...shell, disk: child.disk };
  return ok === failed ? outcomeOf(back(ok) ?? shell, undefined) : { ok: back(ok), failed: back(failed) };
}

/** Gives a variable a value, or with several an array. */
export function assign(shell: Shell, name: string, ...value: Arg[]): void {
  shell.variables = new Map(shell.variables).set(name, value);
}

/** The absolute path that `word` names. Only a link before `..` is resolved, and not even that if `logical`. */
export function pathOf(shell: Shell, word: Arg, logical = false): string | undefined {
  let path = word?.startsWith("/") ? "/" : shell.cwd;
  if (!word || word.length > 4096 || path === undefined) return undefined;
  for (const part of word.split("/")) {
    if (part === "..") path = parentOf(!logical && shell.disk.isLink(path) ? shell.disk.real(path) : path);
    else if (part !== "" && part !== ".") path = inside(path, part);
  }
  return path;
}

function same(a: readonly Arg[] | undefined, b: readonly Arg[] | undefined): boolean {
  return a === b || (!!a && !!b && a.length === b.length && a.every((item, index) => item === b[index]));
}
