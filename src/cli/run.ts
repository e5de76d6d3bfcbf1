import { runAsJob } from "../ops/jobs/run.ts";
import { defineCommand } from "./definition.ts";
import { required, switchFlag, textFlag } from "./flags.ts";

export default defineCommand({
  brief: "Run a command as one run of a job, and release what it still holds at the end",
  details: "Two runs of one job are two holders. The command keeps your terminal, and the exit status is\n" +
    "its own. With --space, what it spawns opens in the run's workspace, which closes at the end.",
  examples: ["muxbus run --job nightly -- ./nightly.sh", "muxbus run --job release --space -- ./release-flow.sh"],
  flags: {
    job: required(textFlag("ID", "The job's name")),
    space: switchFlag("Give the run its own window or workspace, and thread"),
  },
  runsProgram: true,
  async run(cli, { job, space }, _words, command): Promise<number> {
    return await runAsJob(cli.context, { job, command, ownWorkspace: space });
  },
});
