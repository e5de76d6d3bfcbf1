import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import type { Hold } from "./lease.ts";
import { sweepLeases } from "./ledger.ts";
import { endHolds } from "./release.ts";

/** One run of a job. */
export interface JobRun {
  job: string;
  run: string;
}

/** A new run of a job, with an id that sorts by time. */
export function newRun(job: string, now: number): JobRun {
  const stamp = new Date(now).toISOString().replace(/[-:]|\..*/g, "").replace("T", "-");
  return { job, run: `${stamp}-${crypto.randomUUID().slice(0, 6)}` };
}

/** The variables that give a command a run's identity, under both tools' names. */
export function runVariables({ job, run }: JobRun, directory: string): Record<string, string> {
  return {
    MUXBUS_JOB_ID: job,
    MUXBUS_RUN_ID: run,
    MUXBUS_RUN_DIR: directory,
    BERMUDA_JOB_ID: job,
    BERMUDA_RUN_DIR: directory,
  };
}

/** Releases a run's bare claims. A `thread with` that it left running keeps its lease until its own command ends. */
export function releaseRun(store: Store, { job, run }: JobRun, env: Env): Promise<Hold[]> {
  return store.transact(async (tx) => {
    const { holds } = await sweepLeases(tx, env);
    const own = holds.filter((hold) => !hold.run && hold.holder.job === job && hold.holder.run === run);
    await endHolds(tx, own, holds);
    return own;
  });
}
