import { stateName } from "../agents/registry/states.ts";
import type { Flag } from "./definition.ts";
import { listFlag, required, textFlag } from "./flags.ts";

/** `--id` on a command that is about the caller unless told otherwise. */
export const OWN_ID_FLAG: Flag<string | undefined> = textFlag(
  "ID",
  "The agent (else $MUXBUS_ID, or this pane's)",
  "agent",
);

/** `--id` on a command that needs a pane. */
export const TARGET_FLAG: Flag<string> = required(textFlag("ID", "The agent, or a pane's id such as %7", "agent"));

/** The flags that narrow a view to some agents. */
export const SCOPE_FLAGS: Record<"prefix" | "session", Flag<string | undefined>> = {
  prefix: textFlag("TEXT", "Only agents whose id starts with this", "agent"),
  session: textFlag("NAME", "Only agents in this tmux session"),
};

/** A flag with states between commas, in any letter case. */
export function statesFlag(brief: string): Flag<string[] | undefined> {
  const flag = listFlag("STATES", brief, "state");
  return { ...flag, parse: (text) => [...new Set(flag.parse(text)?.map(stateName))] };
}
