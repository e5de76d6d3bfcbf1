import type { FileUse } from "../harnesses/tool_call.ts";

/**
 * A use of one file, or for `remove` and `move` of a directory too. Paths are absolute, and links in them are not
 * resolved. A `background` step may go on after its call has returned.
 */
export type FileStep = FileUse & { background?: boolean };

/** A run of git. */
export interface GitStep {
  type: "git";
  /** The words after `git`, expanded. A word that only the shell can know is undefined. */
  args: (string | undefined)[];
  cwd: string;
  background?: boolean;
}

/** A command that may change files which the line does not tell. */
export interface UnknownStep {
  type: "unknown";
  /** The absolute paths that its words may name. */
  mentions: string[];
  background?: boolean;
}

/** One thing that a tool call does. A call is a list of these, in order. */
export type Step = FileStep | GitStep | UnknownStep;
