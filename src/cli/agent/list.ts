import { stateLabel } from "../../agents/status/state_style.ts";
import { agentRowJson, listAgents } from "../../ops/agents/list.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag, textFlag } from "../flags.ts";
import { type Cell, formatTable } from "../table.ts";

const HEADER = ["ID", "STATE", "AGE", "AGENT", "PANE", "WHERE", "MESSAGE"];

export default defineCommand({
  brief: "List the agents, those that failed or are blocked first",
  details: "An agent shows as gone when its pane has closed, and as stale when it went silent in\n" +
    "the middle of its work and its pane is back at a shell. A failure shows in place of the state:\n" +
    "crash, error, or limit with the time at which it lifts.",
  examples: ["muxbus list", "muxbus list --here --json"],
  flags: {
    prefix: textFlag("TEXT", "Only ids that start with this", "agent"),
    session: textFlag("NAME", "Only agents in this tmux session"),
    here: switchFlag("Only agents in your own session"),
    json: JSON_FLAG,
  },
  async run(cli, flags): Promise<void> {
    const agents = await listAgents(cli.context, flags);
    const now = cli.store.now();
    const shown = agents.map((agent) => agentRowJson(agent, now));
    if (flags.json) return cli.json(shown);
    const rows = shown.map((agent): Cell[] => [
      agent.id,
      stateLabel(agent, now),
      agent.age,
      agent.agent ?? "-",
      agent.pane ?? "-",
      agent.where || "-",
      agent.message ?? "",
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no agents registered");
  },
});
