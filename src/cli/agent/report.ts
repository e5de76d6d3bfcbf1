import { STATES } from "../../agents/registry/states.ts";
import { reportAgent } from "../../ops/agents/report.ts";
import { OWN_ID_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { required, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Set an agent's state",
  details: "A field that is left out keeps its value, and an empty one is cleared.\n" +
    "Reporting for another agent leaves it in its own pane.",
  examples: ["muxbus report --id builder --state working --message 'npm test'"],
  flags: {
    state: required(textFlag("STATE", `${STATES.slice(0, -1).join(", ")}, or a word of your own`, "state")),
    id: OWN_ID_FLAG,
    message: textFlag("TEXT", "What it is doing"),
    agent: textFlag("KIND", "Its program, such as claude or codex"),
    pane: textFlag("PANE", "Its pane (else this one, if it is your own record)"),
    cwd: textFlag("DIR", "Its directory", "path"),
    session: textFlag("ID", "Its program's session id, for resume"),
  },
  printsEnvelope: true,
  async run(cli, flags): Promise<void> {
    cli.envelope(await reportAgent(cli.context, flags));
  },
});
