import { ackAgents } from "../../ops/agents/ack.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { required, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Mark results as collected: done becomes idle, and ended is removed",
  examples: ["muxbus ack --id builder,tester"],
  flags: { id: { ...required(textFlag("IDS", "The agents, between commas", "agent")), isList: true } },
  async run(cli, { id: ids }): Promise<number> {
    const { unknown } = await ackAgents(cli.context, {
      ids,
      onAcked: ({ id, was, now }) =>
        cli.print(oneLine(was === now ? `${id}: ${was} (nothing to ack)` : `${id}: ${was} -> ${now}`)),
    });
    return unknown.length > 0 ? 1 : 0;
  },
});
