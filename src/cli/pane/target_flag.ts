import type { Flag } from "../definition.ts";
import { required, textFlag } from "../flags.ts";

/** `--id` on a command that needs a pane. */
export const TARGET_FLAG: Flag<string> = required(textFlag("ID", "The agent, or a pane's id such as %7", "agent"));
