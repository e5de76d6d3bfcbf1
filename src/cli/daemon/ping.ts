import { ping } from "../../ops/agents/ping.ts";
import { defineCommand } from "../definition.ts";

export default defineCommand({
  brief: "Check that the daemon answers on its socket",
  examples: ["muxbus ping"],
  flags: {},
  printsEnvelope: true,
  async run(cli): Promise<void> {
    cli.envelope(await ping(cli.context));
  },
});
