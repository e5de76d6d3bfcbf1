import { DEFAULT_HARNESS, HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import { resumeAgent } from "../../ops/panes/resume.ts";
import { oneLine } from "../../platform/text.ts";
import { defineCommand } from "../definition.ts";
import { required, switchFlag, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Start a dead agent again, in its session, under its name and in its directory",
  examples: ["muxbus resume --id builder", "muxbus resume --id builder --pane %9"],
  flags: {
    id: required(textFlag("ID", "The agent", "agent")),
    pane: textFlag("PANE", "A pane at a shell (else the agent's own)"),
    agent: textFlag("KIND", `Its program (else the one on record, or ${DEFAULT_HARNESS.kind})`, HARNESS_KINDS),
    force: switchFlag("Type the command even if the pane is not at a shell"),
  },
  async run(cli, { agent: kind, ...flags }): Promise<void> {
    const { pane, line } = await resumeAgent(cli.context, { ...flags, kind });
    cli.print(oneLine(`resume sent to ${pane.id}: ${line}`));
  },
});
