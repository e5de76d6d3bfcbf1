import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { statIfPresent } from "../platform/files.ts";
import { runTool } from "../platform/process/run_tool.ts";
import { selfCommand } from "../platform/process/self.ts";
import { FORMAT_VERSION } from "../store/access.ts";
import { stateDir } from "../platform/state_dir.ts";
import { openStore } from "../store/store.ts";
import { storeUrl } from "../store/location.ts";
import { fail, failedWith, type Finding, ok, warn } from "./finding.ts";

const READ_ALL_MS = 30_000;
const WRITE_MS = 3000;

/** Whether there is a store to look at. */
export function hasStore(env: Env): boolean {
  return storeUrl(env) !== undefined || statIfPresent(`${stateDir(env)}/store.db`) !== undefined;
}

/** The deepest directory on the way to `path`, and any other file that stands where the next one should. */
export function nearestDirectory(path: string, inTheWay?: string): { directory: string; inTheWay?: string } {
  const found = statIfPresent(path);
  if (found?.isDirectory) return { directory: path, inTheWay };
  return nearestDirectory(path.replace(/\/[^/]*$/, "") || "/", found && path);
}

/** Whether the store can be read and written. */
export async function checkStore(env: Env): Promise<Finding> {
  const directory = stateDir(env);
  const shared = storeUrl(env) !== undefined;
  const nearest = nearestDirectory(directory);
  if (nearest.inTheWay) {
    return fail(
      "store",
      `${nearest.inTheWay} is not a directory`,
      "move it aside, or set MUXBUS_HOME to another place",
    );
  }
  if (!hasStore(env)) {
    return ok("store", `none yet; the first command makes it in ${directory}`);
  }
  const store = openStore(env, { deadlineMs: WRITE_MS });
  const where = shared ? "the shared store" : directory;
  const unreadable = await readInChild(env, where);
  if (unreadable?.status === "fail") return unreadable;
  try {
    await store.transact((tx) => tx.next("doctor"));
  } catch (error) {
    return failedWith("store", error);
  }
  if ((statIfPresent(directory)?.mode ?? 0) & 0o022) {
    return warn("store", `other users can write to ${directory}`, `chmod 700 ${directory}`);
  }
  return unreadable ?? ok("store", `${where} reads and writes, format ${FORMAT_VERSION}`);
}

/** Damage in the middle of the file makes the runtime panic, which only another process can survive. */
async function readInChild(env: Env, where: string): Promise<Finding | undefined> {
  try {
    const args = ["-c", 'exec "$@" >/dev/null', "sh", ...selfCommand(), "export"];
    const { code, stderr } = await runTool("/bin/sh", args, { env, timeoutMs: READ_ALL_MS });
    if (code === 0) return undefined;
    const [, cause, remedy] = /^\w+: (.+); ([^;]+)\n$/.exec(stderr) ?? [];
    if (cause && remedy) return fail("store", cause, remedy);
    return fail(
      "store",
      `reading ${where} crashes, so it is damaged`,
      "move that directory aside, and `muxbus import` your last export if you have one",
    );
  } catch (error) {
    if (!hasCode(error, "tool_timeout")) throw error;
    return warn("store", `${where} is too large to read whole here`, "muxbus thread prune --older-than 90d");
  }
}
