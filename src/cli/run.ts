import { runJob } from "../jobs/run_job.ts";
import { BusError } from "../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";
import { interruption } from "../platform/process/signals.ts";
import { startDaemon } from "./daemon_access.ts";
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
  async run(cli, flags, _words, command): Promise<number> {
    const job = withinLimit("the job's id", flags.job.trim(), MAX_NAME);
    if (!job) throw new BusError("usage", "--job is empty");
    return await runJob(cli.store, job, {
      env: cli.env,
      command,
      ownSpace: flags.space,
      signal: interruption(),
      // If this process is killed, the daemon closes the thread once the workspace has gone.
      onSpace: () => startDaemon(cli),
      onNotice: (text) => cli.notice(text),
    });
  },
});
