import { watchAgents } from "../../ops/agents/watch.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Print each change of state as a line of JSON, until Ctrl-C",
  examples: ["muxbus watch", "muxbus watch --state blocked"],
  flags: {
    id: textFlag("ID", "Only this agent", "agent"),
    state: textFlag("STATE", "Only changes to this state, and removals", "state"),
  },
  run: (cli, filter) => watchAgents(cli.context, { ...filter, onEvent: (event) => cli.json(event, 0) }),
});
