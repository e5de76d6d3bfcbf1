import { getAgent } from "../../ops/agents/record.ts";
import { OWN_ID_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";

export default defineCommand({
  brief: "Print one agent's record",
  examples: ["muxbus get --id builder"],
  flags: { id: OWN_ID_FLAG },
  printsEnvelope: true,
  async run(cli, flags): Promise<void> {
    cli.envelope(await getAgent(cli.context, flags));
  },
});
