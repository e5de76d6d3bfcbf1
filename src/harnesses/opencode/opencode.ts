import type { Harness } from "../harness.ts";
import { parse } from "./events.ts";
import { FLAGS } from "./flags.ts";
import { readScreen } from "./screen.ts";
import { SETUP } from "./setup.ts";
import { toolNames } from "./tools.ts";

/** opencode 1.x. It has no command hooks, so our plugin passes on the arguments of its handlers. */
export const OPENCODE: Harness = {
  kind: "opencode",
  variables: { pid: ["OPENCODE_PID"], session: [], marks: ["OPENCODE"], sandbox: [] },
  readScreen,
  resume: (session) => ["opencode", "--session", session],
  flags: FLAGS,
  exitCommand: "/exit",
  parse,
  toolNames,
  format: ({ type, text }) => ({ [type]: text }),
  // Every end of a turn is an event here, and the screen looks idle while a slow turn begins.
  silentStop: undefined,
  announcesRetries: true,
  noContextAtStart: true,
  subagents: { wakeAgent: true },
  setup: SETUP,
};
