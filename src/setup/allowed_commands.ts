/**
 * The commands that an agent may run unasked. None starts a program of the caller's choice, presses keys in a pane,
 * deletes a thread, takes another's lease or answers for a person. A new command is left out until it is named here.
 */
export const ALLOWED_COMMANDS: readonly string[] = [
  ..."list get report wait watch ack remove ping peek guard doctor statusline".split(" "),
  ..."post note event log claim release status check list new close reopen whoami register outbox ask asks"
    .split(" ").map((name) => `thread ${name}`),
  // New ones go last, which is where an upgrade adds them to a settings file.
  "who",
  "history",
  "result",
  "thread facts",
  "thread retract",
].map((name) => `muxbus ${name}`);

/** The commands that earlier releases allowed, and that setup takes out again. */
export const RETIRED_COMMANDS: readonly string[] = ["muxbus thread answer"];

/** The names of the programs that muxbus replaces, to which it answers through a link. */
export const OLD_NAMES: readonly string[] = ["bermuda", "herdlet"];

/** The allowed commands as they are spelled under old `names`. bermuda had the thread commands, and herdlet the rest. */
export function commandsUnder(names: readonly string[]): string[] {
  return ALLOWED_COMMANDS.flatMap((command) => {
    const name = command.startsWith("muxbus thread ") ? "bermuda" : "herdlet";
    return names.includes(name) ? [command.replace("muxbus", name)] : [];
  });
}
