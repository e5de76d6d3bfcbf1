import { MINUTE } from "../../platform/duration.ts";
import type { Env } from "../../platform/env.ts";
import { BusError } from "../../platform/errors.ts";
import { FileLock } from "../../platform/file_lock.ts";
import { stateDir } from "../../platform/state_dir.ts";

const WAIT_MS = 10 * MINUTE;

/** Runs `work` while no other `spawn` or `resume` does, so that no two start one agent or halve the same pane. */
export async function asOnlyStarter<T>(env: Env, work: () => Promise<T>): Promise<T> {
  Deno.mkdirSync(stateDir(env), { recursive: true, mode: 0o700 });
  const lock = new FileLock(`${stateDir(env)}/start.lock`);
  const release = await lock.acquire(WAIT_MS);
  if (!release) throw new BusError("busy", "another spawn or resume has not finished", { hint: "try again" });
  try {
    return await work();
  } finally {
    release();
    lock.close();
  }
}
