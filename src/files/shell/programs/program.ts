import type { Arg, At, Outcome, Status } from "../shell.ts";

/** One run of a program or a builtin. */
export interface Call extends At {
  name: string;
  args: readonly Arg[];
  /** Follows a command that this one runs. */
  start(words: readonly Arg[], at: At): Outcome;
}

/** Records what a call does. Most leave the shell in one state, and give just their status. */
export type Program = (call: Call) => Status | Outcome;
