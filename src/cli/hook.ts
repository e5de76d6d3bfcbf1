import { DEFAULT_HARNESS, HARNESS_KINDS } from "../harnesses/harnesses.ts";
import { defineCommand } from "./definition.ts";
import { textFlag } from "./flags.ts";
import { runHook } from "./run_hook.ts";

// main.ts takes a shorter way to the same function. This is for the help, the completions and the reference.
export default defineCommand({
  brief: "Take one event from a coding agent's hook (`setup` wires this)",
  details: "It reads the event as JSON on stdin, reports the agent's state, hands it its news and\n" +
    "denies its edits of claimed files. It always exits 0. MUXBUS_SKIP=1 turns it off.",
  examples: ["muxbus hook --agent codex"],
  flags: {
    agent: textFlag("KIND", `The program (default ${DEFAULT_HARNESS.kind})`, HARNESS_KINDS),
    event: textFlag("NAME", "The event, in place of the one in the input"),
    id: textFlag("ID", "The agent (else $MUXBUS_ID, or its pane's or session's)", "agent"),
    ticket: textFlag("ID", "Finish a call that the daemon did not answer"),
  },
  run: (cli, flags) => runHook({ ...flags, socket: cli.socketFlag }, cli.env),
});
