/**
 * The commands that an agent may run unasked. None starts a program of the caller's choice, presses keys in a pane,
 * deletes a thread or takes another's lease. A new command is left out until it is named here.
 */
export const ALLOWED_COMMANDS: readonly string[] = [
  ..."list get report wait watch ack remove ping peek guard doctor statusline".split(" "),
  ..."post note event log claim release status check list new close reopen whoami register outbox ask asks answer"
    .split(" ").map((name) => `thread ${name}`),
  // New ones go last, which is where an upgrade adds them to a settings file.
  "who",
  "history",
  "result",
].map((name) => `muxbus ${name}`);
