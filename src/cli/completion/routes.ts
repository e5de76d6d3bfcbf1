import type { Group } from "../definition.ts";

/** The command that prints a shell's completion script. */
export const COMPLETION_COMMANDS: Group["routes"] = {
  completions: () => import("./completions.ts"),
};
