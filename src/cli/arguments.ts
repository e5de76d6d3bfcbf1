import { BusError, causeOf } from "../platform/errors.ts";
import { nearest } from "../platform/nearest.ts";
import type { Command } from "./definition.ts";

const FLAG = /^--?([a-z][\w-]*)(?:=(.*))?$/is;

/** A command line, sorted. */
export interface Arguments {
  /** The last value of each flag, by its full name. A switch has "true" unless it was given a value. */
  flags: Map<string, string>;
  words: string[];
  /** What follows `--`, for a command that runs a program. */
  program: string[];
  help: boolean;
  /** The first thing that is wrong with it. */
  fault?: BusError;
}

/**
 * Sorts a command line by the rules of both tools that muxbus replaces: one dash or two, a unique prefix for a name, an
 * empty `--flag=`, a value that starts with a dash, and the last repeat wins.
 */
export function sortArguments(args: string[], command: Command): Arguments {
  const sorted: Arguments = { flags: new Map(), words: [], program: [], help: false };
  const names = [...Object.keys(command.flags), "help"];
  const isFlag = (arg: string): boolean => arg === "--" || (arg.startsWith("--") && names.includes(arg.slice(2)));
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]!;
    if (arg === "--") {
      sorted[command.runsProgram ? "program" : "words"].push(...args.slice(index + 1));
      break;
    }
    const [, typed, inline] = FLAG.exec(arg) ?? [];
    const matches = typed === undefined ? [] : matchFlag(typed, arg.startsWith("--"), names);
    const name = matches.length === 1 ? matches[0] : undefined;
    const placeholder = name && command.flags[name]?.placeholder;
    if (typed === undefined) sorted.words.push(arg);
    else if (!name) sorted.fault ??= unknownFlag(arg.split("=")[0]!, matches, names, command);
    else if (name === "help") sorted.help = true;
    else if (inline !== undefined || !placeholder) sorted.flags.set(name, inline ?? "true");
    else if (index + 1 < args.length && !isFlag(args[index + 1]!)) sorted.flags.set(name, args[++index]!);
    else sorted.fault ??= new BusError("usage", `--${name} needs a value`, { hint: `write --${name} ${placeholder}` });
  }
  sorted.fault ??= countFault(sorted, command);
  return sorted;
}

/** The values of a command's flags, from their texts. Throws `usage`. */
export function parseFlags(command: Command, texts: Map<string, string>): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const [name, flag] of Object.entries(command.flags)) {
    const text = texts.get(name) ?? (flag.placeholder ? flag.default : "false");
    if (text === undefined && flag.required) throw new BusError("usage", `--${name} is required`);
    try {
      if (text !== undefined) values[name] = flag.parse(text);
    } catch (error) {
      const hint = error instanceof BusError ? error.hint : undefined;
      throw new BusError("usage", `--${name}: ${causeOf(error)}`, { hint });
    }
  }
  return values;
}

function matchFlag(typed: string, twoDashes: boolean, names: string[]): string[] {
  if (names.includes(typed)) return [typed];
  if (twoDashes) return names.filter((name) => name.startsWith(typed));
  return typed === "h" ? ["help"] : [];
}

function unknownFlag(typed: string, matches: string[], names: string[], { words }: Command): BusError {
  if (matches.length > 1) {
    return new BusError("usage", `${typed} could be ${matches.map((name) => `--${name}`).join(" or ")}`);
  }
  const guess = typed.length > 3 ? nearest(typed.replace(/^-+/, ""), names) : undefined;
  const protect = words?.name === "TEXT" ? "put -- before text that starts with a dash" : undefined;
  return new BusError("usage", `unknown flag ${typed}`, { hint: guess ? `did you mean --${guess}?` : protect });
}

function countFault({ words, program }: Arguments, command: Command): BusError | undefined {
  const { name = "", min = 0, max = command.words ? Infinity : 0 }: Partial<Command["words"]> = command.words ?? {};
  const example = `for example: ${command.examples[0]}`;
  if (command.runsProgram && program.length === 0) {
    return new BusError("missing_argument", "no command follows --", { hint: example });
  }
  if (words.length > max && max > 2) {
    return new BusError("usage", `${name} is given ${words.length} times, and the limit is ${max}`, { hint: example });
  }
  if (words.length > max) return new BusError("usage", `unexpected word "${words[max]}"`, { hint: example });
  return words.length < min ? new BusError("missing_argument", `${name} is missing`, { hint: example }) : undefined;
}
