import { type AgentDetail, unknownAgent } from "../../agents/methods.ts";
import { placeOf } from "../../agents/overview.ts";
import { findHarness, HARNESSES } from "../../harnesses/harnesses.ts";
import { isPaneId, paneFromId } from "../../panes/pane.ts";
import { typeText } from "../../panes/typing.ts";
import { BusError } from "../../platform/errors.ts";
import { statIfPresent } from "../../platform/files.ts";
import { oneLine, shellQuote } from "../../platform/text.ts";
import { openBus } from "../bus/access.ts";
import { defineCommand } from "../definition.ts";
import { required, switchFlag, textFlag } from "../flags.ts";
import { requireTyped, typingTo } from "./typing.ts";

const KINDS = HARNESSES.map((harness) => harness.kind);

export default defineCommand({
  brief: "Start a dead agent again, in its session, under its name and in its directory",
  examples: ["muxbus resume --id builder", "muxbus resume --id builder --pane %9"],
  flags: {
    id: required(textFlag("ID", "The agent", "agent")),
    pane: textFlag("PANE", "A pane at a shell (else the agent's own)"),
    agent: textFlag("KIND", "Its program (else the one on record, or claude)", KINDS),
    force: switchFlag("Type the command even if the pane is not at a shell"),
  },
  async run(cli, flags): Promise<void> {
    const { id } = flags;
    const bus = await openBus(cli);
    const agent = await bus.find(id);
    if (!agent) throw unknownAgent(id);
    const cwd = agent.cwd?.startsWith("/") && statIfPresent(agent.cwd)?.isDirectory ? agent.cwd : null;
    const line = resumeLine({ ...agent, cwd }, flags.agent || agent.agent || "claude");
    const pane = flags.pane ? paneFromId(flags.pane, cli.env) : placeOf(agent, cli.env);
    if (!pane) {
      throw new BusError("no_pane", `there is no pane to resume ${id} in`, { hint: "name one, like --pane %9" });
    }
    const result = await typeText(pane, line, {
      ...typingTo(bus, { pane, raw: true }, flags.force),
      beforeTyping: async ({ atShell, info }) => {
        if (!atShell && !flags.force) {
          throw new BusError("not_at_shell", `pane ${pane.id} runs ${info.command}, not a shell`, {
            hint: "name another with --pane, or use --force",
          });
        }
        // Before the first key, so that it cannot overwrite the agent's own first report.
        await bus.call("agent.report", { id, state: "unknown", message: "", place: info.ref });
        return true;
      },
    });
    if (result.outcome === "refused" && result.code === "gone") {
      throw new BusError("gone", `cannot resume ${id}: ${result.reason}`, {
        hint: "name a pane at a shell with --pane",
      });
    }
    requireTyped(result, id);
    if (agent.cwd && !cwd) cli.notice(`${agent.cwd} is no longer a directory, so ${id} starts where that shell is`);
    cli.print(oneLine(`resume sent to ${pane.id}: ${line}`));
  },
});

function resumeLine({ id, session, cwd }: AgentDetail, kind: string): string {
  if (!session) {
    throw new BusError("no_session", `${id} has no session on record`, {
      hint: "its hooks report one: see `muxbus setup`",
    });
  }
  if (!/^(?!-)[\w./:-]{1,200}$/.test(session)) {
    throw new BusError("bad_session", `the session of ${id} is not safe to type`);
  }
  const harness = findHarness(kind);
  if (!harness) {
    throw new BusError("unknown_kind", `no resume syntax is known for ${kind}`, {
      hint: `--agent takes ${KINDS.join(", ")}`,
    });
  }
  const name = isPaneId(id) ? "" : `MUXBUS_ID=${shellQuote(id)} `;
  const directory = cwd ? `cd ${shellQuote(cwd)} && ` : "";
  return `${directory}${name}${harness.resume(session).join(" ")}`;
}
