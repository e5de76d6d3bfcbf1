import { hasCode } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { listFlag, required } from "../flags.ts";
import { openRegistryClient } from "./access.ts";

export default defineCommand({
  brief: "Mark results as collected: done becomes idle, and ended is removed",
  examples: ["muxbus ack --id builder,tester"],
  flags: { id: required(listFlag("IDS", "The agents, between commas", "agent")) },
  async run(cli, flags): Promise<number> {
    const bus = await openRegistryClient(cli);
    let code = 0;
    for (const id of flags.id) {
      try {
        const { was, now } = await bus.call("agent.ack", { id });
        cli.print(oneLine(was === now ? `${id}: ${was} (nothing to ack)` : `${id}: ${was} -> ${now}`));
      } catch (error) {
        if (!hasCode(error, "not_found")) throw error;
        cli.notice(error.message);
        code = 1;
      }
    }
    return code;
  },
});
