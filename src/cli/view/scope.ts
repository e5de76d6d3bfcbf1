import type { Flag } from "../definition.ts";
import { textFlag } from "../flags.ts";

/** The flags that narrow a view to some agents. */
export const SCOPE_FLAGS: Record<"prefix" | "session", Flag<string | undefined>> = {
  prefix: textFlag("TEXT", "Only agents whose id starts with this", "agent"),
  session: textFlag("NAME", "Only agents in this tmux session"),
};
