import type { AgentJson } from "../../agents/registry/agent.ts";
import { type AgentRow, overview } from "../../agents/status/overview.ts";
import { stateStyle } from "../../agents/status/state_style.ts";
import { currentPane } from "../../panes/pane.ts";
import { requirePane } from "../../panes/snapshots.ts";
import { formatAge, SECOND } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import type { Cli } from "../cli.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag, textFlag } from "../flags.ts";
import { type Cell, formatTable } from "../table.ts";
import { openRegistryClient } from "./access.ts";

const HEADER = ["ID", "STATE", "AGE", "AGENT", "PANE", "WHERE", "MESSAGE"];

export default defineCommand({
  brief: "List the agents, the blocked ones first",
  details: "An agent shows as gone when its pane has closed, and as stale when it went silent in\n" +
    "the middle of its work and its pane is back at a shell.",
  examples: ["muxbus list", "muxbus list --here --json"],
  flags: {
    prefix: textFlag("TEXT", "Only ids that start with this", "agent"),
    session: textFlag("NAME", "Only agents in this tmux session"),
    here: switchFlag("Only agents in your own session"),
    json: JSON_FLAG,
  },
  async run(cli, flags): Promise<void> {
    const session = flags.here ? await ownSession(cli) : flags.session || undefined;
    const agents = await (await openRegistryClient(cli)).agents();
    const now = cli.store.now();
    const agentRows = await overview(agents, { prefix: flags.prefix, session }, cli.env, now);
    const shown = agentRows.map((agentRow) => listed(agentRow, now));
    if (flags.json) return cli.json(shown);
    const rows = shown.map((agent): Cell[] => [
      agent.id,
      { text: agent.state, style: stateStyle(agent.state) },
      agent.age,
      agent.agent ?? "-",
      agent.pane ?? "-",
      agent.where || "-",
      agent.message ?? "",
    ]);
    cli.print(rows.length > 0 ? await formatTable(cli.paint, HEADER, rows) : "no agents registered");
  },
});

function listed(agentRow: AgentRow, now: number): AgentJson & { where: string; age: string } {
  const { id, state, message, agent, cwd, session, updated, info } = agentRow;
  // herdr gives a pane a new id when it moves.
  const pane = info?.ref.id ?? agentRow.pane;
  const age = formatAge(now - updated * SECOND);
  return { id, state, message, agent, pane, cwd, session, updated, where: info?.where ?? "", age };
}

async function ownSession(cli: Cli): Promise<string> {
  const here = currentPane(cli.env);
  if (here) return (await requirePane(here, cli.env)).session;
  throw new BusError("no_pane", "--here works only inside tmux or herdr", { hint: "use --session NAME" });
}
