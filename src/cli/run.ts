import { type JobRun, newRun, releaseRun, runVariables } from "../leases/jobs.ts";
import { readHolds } from "../leases/ledger.ts";
import { BusError, describeError } from "../platform/errors.ts";
import { startForeground } from "../platform/foreground.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";
import { interruption } from "../platform/signals.ts";
import { stateDir } from "../store/state_dir.ts";
import { closeSpace, openSpace, type Space } from "../threads/space.ts";
import type { Cli } from "./cli.ts";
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
    const { store, env } = cli;
    const job = withinLimit("the job's id", flags.job.trim(), MAX_NAME);
    if (!job) throw new BusError("usage", "--job is empty");
    const stopped = interruption();
    // A store that cannot be used should fail the run now, not its first claim.
    const run = newRun(job, await store.read((reader) => reader.now));
    const directory = `${stateDir(env)}/runs/${run.run}`;
    const about = `run ${run.run} of the job ${job}`;
    const space = flags.space
      ? await openSpace(store, env, { label: `${job.slice(0, 30)}-${run.run}`, about })
      : undefined;
    try {
      if (space) cli.notice(`${about} has the thread ${space.thread}`);
      // If this process is killed, the daemon closes the thread once the workspace has gone.
      if (space) await startDaemon(cli);
      Deno.mkdirSync(directory, { recursive: true, mode: 0o700 });
      stopped.throwIfAborted();
      return await startForeground(command, { ...runVariables(run, directory), ...space?.variables }, { env }).status;
    } finally {
      await tidyUp(cli, run, space).catch((error: unknown) => cli.notice(`warning: ${describeError(error)}`));
      // What the run wrote there stays.
      await Deno.remove(directory).catch(() => {});
    }
  },
});

async function tidyUp(cli: Cli, run: JobRun, space: Space | undefined): Promise<void> {
  const { store, env } = cli;
  for (const hold of await releaseRun(store, run, env)) {
    cli.notice(`released ${hold.resource}, which the run still held`);
  }
  if (space && !await closeSpace(store, env, space, (reader) => readHolds(reader, env))) {
    cli.notice(`thread ${space.thread} closes when the leases that were taken there have ended`);
  }
}
