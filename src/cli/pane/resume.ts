import { DEFAULT_HARNESS, HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import { resumeAgent, resumeAllAgents, type Resumed } from "../../ops/panes/resume.ts";
import { BusError } from "../../platform/errors.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { JSON_FLAG, switchFlag, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Start dead agents again as they were started, in their sessions",
  details: "An agent gets its name, directory and flags again, but not its first prompt. The command is\n" +
    "typed into its pane if that is at a shell, and an agent with no pane gets a new one.",
  examples: [
    "muxbus resume --id builder",
    "muxbus resume --id builder --pane %9",
    "muxbus resume --all --prefix shop/",
  ],
  flags: {
    id: textFlag("ID", "The agent", "agent"),
    all: switchFlag("Every agent that has died, and was neither stopped nor left by its own command"),
    prefix: textFlag("TEXT", "With --all, only agents whose id starts with this", "agent"),
    pane: textFlag("PANE", "A pane at a shell (else the agent's own, or a new one)"),
    agent: textFlag("KIND", `Its program (else the one on record, or ${DEFAULT_HARNESS.kind})`, HARNESS_KINDS),
    force: switchFlag("Even if it still runs, or the pane is not at a shell"),
    json: JSON_FLAG,
  },
  async run(cli, { id, all, prefix, agent: kind, pane, force, json }): Promise<number> {
    if (all ? [id, kind, pane].some((flag) => flag !== undefined) || force : id === undefined || prefix !== undefined) {
      throw new BusError("usage", "resume takes either --id, or --all with no other flag but --prefix and --json");
    }
    const onDone = ({ pane, line }: Resumed): void =>
      json ? undefined : cli.print(oneLine(`resume sent to ${pane.id}: ${line}`));
    const { done, failed } = id === undefined
      ? await resumeAllAgents(cli.context, {
        ...{ prefix, onDone },
        onFailed: ({ id, message }) => cli.notice(`${id} was not resumed: ${message}`),
      })
      : { done: [await resumeAgent(cli.context, { id, kind, pane, force })], failed: [] };
    if (id !== undefined) done.forEach(onDone);
    if (json) cli.json({ resumed: done.map(({ id, pane, line }) => ({ id, pane: pane.id, command: line })), failed });
    else if (done.length + failed.length === 0) cli.print("no agent has died");
    return failed.length > 0 ? 1 : 0;
  },
});
