import { agentHistory, historyJson } from "../../ops/agents/history.ts";
import { SCOPE_FLAGS } from "../agent_flags.ts";
import { defineCommand } from "../definition.ts";
import { durationFlag, integerFlag, JSON_FLAG, textFlag } from "../flags.ts";
import { formatHistory } from "./history_text.ts";

export default defineCommand({
  brief: "Report who finished, waited for a person, failed, collided, died or was resumed",
  details: "It prints what happened in order, then a line for each agent, then the sum. If there are more\n" +
    "entries than --limit, routine ones give way first, and a line on stderr says so.",
  examples: ["muxbus history", "muxbus history --since 3d --id builder", "muxbus history --prefix shop/ --json"],
  flags: {
    since: durationFlag("How far back to read (default 12h, at most 14d)"),
    until: durationFlag("End the report this long ago"),
    id: textFlag("ID", "Only this agent", "agent"),
    prefix: SCOPE_FLAGS.prefix,
    limit: integerFlag("How many entries to show (default 100; 0 for the totals alone)", 0),
    json: JSON_FLAG,
  },
  async run(cli, { json, ...input }): Promise<void> {
    const report = await agentHistory(cli.context, input);
    if (json) cli.json(historyJson(report));
    else cli.print(await formatHistory(cli.paint, report, cli.store.now()));
  },
});
