import { resume } from "../../agents/control/resume.ts";
import { HARNESS_KINDS } from "../../harnesses/harnesses.ts";
import { oneLine } from "../../platform/text.ts";
import { openRegistryClient } from "../agent/access.ts";
import { defineCommand } from "../definition.ts";
import { required, switchFlag, textFlag } from "../flags.ts";

export default defineCommand({
  brief: "Start a dead agent again, in its session, under its name and in its directory",
  examples: ["muxbus resume --id builder", "muxbus resume --id builder --pane %9"],
  flags: {
    id: required(textFlag("ID", "The agent", "agent")),
    pane: textFlag("PANE", "A pane at a shell (else the agent's own)"),
    agent: textFlag("KIND", "Its program (else the one on record, or claude)", HARNESS_KINDS),
    force: switchFlag("Type the command even if the pane is not at a shell"),
  },
  async run(cli, { agent: kind, ...flags }): Promise<void> {
    const { pane, line, lostDirectory } = await resume(await openRegistryClient(cli), { ...flags, kind });
    if (lostDirectory) {
      cli.notice(`${lostDirectory} is no longer a directory, so ${flags.id} starts where that shell is`);
    }
    cli.print(oneLine(`resume sent to ${pane.id}: ${line}`));
  },
});
