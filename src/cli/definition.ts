import type { Cli } from "./cli.ts";

/** A set of values that the shell can complete. */
export type Completion =
  | "thread"
  | "agent"
  | "resource"
  | "ask"
  | "fact"
  | "kind"
  | "state"
  | "path"
  | readonly string[];

/** One flag. `T` includes undefined if it may be left out. */
export interface Flag<T> {
  brief: string;
  /** What its value is called. A flag without one is a switch. */
  placeholder?: string;
  parse(text: string): T;
  default?: string;
  required?: boolean;
  /** It takes several values between commas, which are completed one by one. */
  isList?: boolean;
  complete?: Completion;
}

/** A command's flags, by name. */
export type Flags = Record<string, Flag<unknown>>;

/** The parsed values of a command's flags. */
export type Values<F extends Flags> = { [Name in keyof F]: ReturnType<F[Name]["parse"]> };

/** The words that a command takes besides its flags. */
export interface Words {
  name: string;
  brief: string;
  min: number;
  /** Absent for any number. */
  max?: number;
  complete?: Completion;
}

/** A command. Its help, its completion and its page of the reference all come from this. */
export interface Command<F extends Flags = Flags> {
  /** One line, for the list of commands. */
  brief: string;
  /** More for its own help. */
  details?: string;
  /** Whole command lines. */
  examples: [string, ...string[]];
  flags: F;
  words?: Words;
  /** It takes a program and its arguments after `--`. */
  runsProgram?: boolean;
  /** It prints the socket's reply, so its errors are JSON too, without `--json`. */
  printsEnvelope?: boolean;
  /** Does the work. Returns the exit code, or nothing for 0. */
  run(cli: Cli, flags: Values<F>, words: string[], program: string[]): Promise<number | void> | number | void;
}

/** A command that is loaded only when it is needed. */
export type Loader = () => Promise<{ default: Command }>;

/** Commands under a common name. */
export interface Group {
  brief: string;
  examples: string[];
  routes: Record<string, Loader | Group>;
  /** Other names for some of the routes. */
  aliases?: Record<string, string>;
}

/** Checks a command's `run` against its flags. */
export function defineCommand<F extends Flags>(command: Command<F>): Command {
  return command;
}
