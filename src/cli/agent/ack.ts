import type { Results } from "../../agents/api/methods.ts";
import { ackAgents } from "../../ops/agents/ack.ts";
import { BusError } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Mark results as collected: done becomes idle, ended is removed, and a failure is cleared",
  examples: ["muxbus ack --id builder,tester", "muxbus ack --prefix shop/"],
  flags: {
    id: { ...textFlag("IDS", "The agents, between commas", "agent"), isList: true },
    prefix: textFlag("TEXT", "Also every agent whose id starts with this", "agent"),
  },
  async run(cli, { id: ids, prefix }): Promise<number> {
    if (ids === undefined && prefix === undefined) throw new BusError("usage", "--id or --prefix is required");
    const { unknown } = await ackAgents(cli.context, { ids, prefix, onAcked: (acked) => cli.print(describe(acked)) });
    return unknown.length > 0 ? 1 : 0;
  },
});

function describe({ id, was, now, failure }: Results["agent.ack"]): string {
  const note = failure ? ` (${failure} cleared)` : was === now ? " (nothing to ack)" : "";
  return oneLine(`${id}: ${was === now ? was : `${was} -> ${now}`}${note}`);
}
