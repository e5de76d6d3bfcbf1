import { forgetAgent } from "../../ops/agents/record.ts";
import { OWN_ID_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";

export default defineCommand({
  brief: "Forget an agent",
  examples: ["muxbus remove --id builder"],
  flags: { id: OWN_ID_FLAG },
  printsEnvelope: true,
  async run(cli, flags): Promise<void> {
    cli.envelope(await forgetAgent(cli.context, flags));
  },
});
