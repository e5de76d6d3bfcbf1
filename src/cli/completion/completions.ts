import { BusError } from "../../platform/errors.ts";
import { lastPathPart } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { findShell, SHELLS } from "./shells.ts";

const NAMES = SHELLS.map((shell) => shell.name);

export default defineCommand({
  brief: "Print the completion script of a shell",
  details: "The script asks muxbus at each Tab, so it knows every command and the live threads, agents,\n" +
    "resources and asks.",
  examples: [
    'eval "$(muxbus completions bash)"',
    "source <(muxbus completions zsh)",
    "muxbus completions fish | source",
  ],
  flags: {},
  words: { name: "SHELL", brief: `One of ${NAMES.join(", ")}`, min: 1, max: 1, complete: NAMES },
  run(cli, _flags, [name = ""]): void {
    const shell = findShell(lastPathPart(name).toLowerCase());
    if (!shell) throw new BusError("usage", `no completion for "${name}"`, { hint: `name one of ${NAMES.join(", ")}` });
    cli.print(shell.script.trimEnd());
  },
});
