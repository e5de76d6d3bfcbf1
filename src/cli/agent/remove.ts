import { forgetAgent, forgetAgents } from "../../ops/agents/record.ts";
import { BusError } from "../../platform/errors.ts";
import { OWN_ID_FLAG } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Forget an agent",
  examples: ["muxbus remove --id builder", "muxbus remove --prefix shop/"],
  flags: {
    id: OWN_ID_FLAG,
    prefix: textFlag("TEXT", "Every agent whose id starts with this, running or not", "agent"),
  },
  printsEnvelope: true,
  async run(cli, { id, prefix }): Promise<void> {
    if (prefix === undefined) return cli.envelope(await forgetAgent(cli.context, { id }));
    if (id !== undefined) throw new BusError("usage", "give --id or --prefix, not both");
    cli.envelope({ type: "removed", ids: await forgetAgents(cli.context, { prefix }) });
  },
});
