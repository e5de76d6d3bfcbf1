import type { PaneSetting } from "../agents/control/launch.ts";
import type { Env } from "../platform/env.ts";
import { describeError } from "../platform/errors.ts";
import type { Caller } from "../platform/process/caller.ts";
import { startForeground } from "../platform/process/foreground.ts";
import { stateDir } from "../platform/state_dir.ts";
import type { Store } from "../store/store.ts";
import { closeJobWorkspace, type JobWorkspace, openJobWorkspace } from "./job_workspace.ts";
import type { Hold } from "../leases/lease.ts";
import { readHolds } from "../leases/lease_store.ts";
import { releaseBareClaims } from "../leases/release_all.ts";

/** How to run a job once. */
export interface JobOptions {
  env: Env;
  /** Once its signal aborts, the command is no longer started. */
  caller: Caller;
  command: string[];
  /** The variables that keep the command on this bus. */
  variables: Record<string, string>;
  /** The variables that keep the first pane of the run's workspace on this bus. */
  newPane: PaneSetting;
  /** Give the run a workspace and a thread of its own. */
  ownWorkspace: boolean;
  /** The workspace is open, and the command starts next. */
  onWorkspace(): Promise<void>;
  onNotice(text: string): void;
}

interface JobRun {
  job: string;
  run: string;
}

/** Runs a command as one run of a job, and releases what the run still holds at the end. Returns the command's status. */
export async function runJob(store: Store, job: string, options: JobOptions): Promise<number> {
  const { env, caller, command, newPane, onNotice } = options;
  // Read first: from here on Ctrl-C must not end this process before it has tidied up.
  const { signal } = caller;
  // A store that cannot be used should fail the run now, not its first claim.
  const run = newRunId(await store.read((reader) => reader.now));
  const directory = `${stateDir(env)}/runs/${run}`;
  const about = `run ${run} of the job ${job}`;
  const label = `${job.slice(0, 30)}-${run}`;
  const jobWorkspace = options.ownWorkspace
    ? await openJobWorkspace(store, env, { caller, newPane, label, about })
    : undefined;
  try {
    if (jobWorkspace) {
      onNotice(`${about} has the thread ${jobWorkspace.thread}`);
      await options.onWorkspace();
    }
    Deno.mkdirSync(directory, { recursive: true, mode: 0o700 });
    signal.throwIfAborted();
    const variables = { ...options.variables, ...runVariables({ job, run }, directory), ...jobWorkspace?.variables };
    return await startForeground(command, variables, { env }).status;
  } finally {
    await tidyUp(store, { job, run, jobWorkspace }, options).catch((error: unknown) => {
      onNotice(`warning: ${describeError(error)}`);
    });
    // What the run wrote there stays.
    await Deno.remove(directory).catch(() => {});
  }
}

/** Ids sort by time. */
function newRunId(now: number): string {
  const stamp = new Date(now).toISOString().replace(/[-:]|\..*/g, "").replace("T", "-");
  return `${stamp}-${crypto.randomUUID().slice(0, 6)}`;
}

/** The variables that give a command a run's identity, under muxbus's names and bermuda's. */
function runVariables({ job, run }: JobRun, directory: string): Record<string, string> {
  return {
    MUXBUS_JOB_ID: job,
    MUXBUS_RUN_ID: run,
    MUXBUS_RUN_DIR: directory,
    BERMUDA_JOB_ID: job,
    BERMUDA_RUN_DIR: directory,
  };
}

async function tidyUp(
  store: Store,
  { jobWorkspace, ...run }: JobRun & { jobWorkspace: JobWorkspace | undefined },
  { env, onNotice }: JobOptions,
): Promise<void> {
  for (const hold of await releaseRun(store, run, env)) onNotice(`released ${hold.resource}, which the run still held`);
  if (jobWorkspace && !await closeJobWorkspace(store, env, jobWorkspace, (reader) => readHolds(reader, env))) {
    onNotice(`thread ${jobWorkspace.thread} closes when the leases that were taken there have ended`);
  }
}

/** Releases a job run's bare claims. A wrapper that it left running keeps its lease until its own command ends. */
async function releaseRun(store: Store, { job, run }: JobRun, env: Env): Promise<Hold[]> {
  const released = await releaseBareClaims(store, ({ holder }) => holder.job === job && holder.run === run, env);
  return released.map(({ hold }) => hold);
}
