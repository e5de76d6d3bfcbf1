import { runJob } from "../../jobs/run_job.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { childVariables, newPaneSetting } from "../child_variables.ts";
import { type Context, startDaemon } from "../context.ts";

/** A job to run once. */
export interface JobInput {
  job: string;
  command: string[];
  /** Give the job run a workspace and a thread of its own. */
  ownWorkspace?: boolean;
}

/** Runs a command as a job run, and returns its status. The caller must be this process: the command is its child. */
export async function runAsJob(context: Context, input: JobInput): Promise<number> {
  const job = withinLimit("the job's id", input.job.trim(), MAX_NAME);
  if (!job) throw new BusError("usage", "--job is empty");
  return await runJob(context.store, job, {
    env: context.env,
    caller: context.caller,
    command: input.command,
    variables: childVariables(context),
    newPane: newPaneSetting(context),
    ownWorkspace: input.ownWorkspace ?? false,
    // If this process is killed, the daemon closes the thread once the workspace has gone.
    onWorkspace: () => startDaemon(context),
    onNotice: (text) => context.warn(text),
  });
}
