import { dirname } from "node:path";
import type { Context } from "../ops/context.ts";
import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { removeIfPresent, statIfPresent } from "../platform/files.ts";
import { resolvePath } from "../platform/process/caller.ts";
import { stateDir } from "../platform/state_dir.ts";
import { fileError } from "./errors.ts";
import { exportBus } from "./export.ts";
import { Spool } from "./spool.ts";

/** Replaces `file` with a complete export, or leaves it as it is. Returns the number of records. */
export async function exportToFile(context: Context, file: string): Promise<number> {
  const { signal } = context.caller;
  try {
    const target = renameTarget(resolvePath(context.caller, file), file, context.env);
    const draft = `${dirname(target)}/.muxbus-export-${crypto.randomUUID().slice(0, 8)}`;
    const spool = new Spool(draft);
    try {
      const records = await exportBus({ ...context, store: context.store.withSignal(signal) }, spool);
      spool.sync();
      Deno.renameSync(draft, target);
      return records;
    } finally {
      spool.close();
      removeIfPresent(draft);
    }
  } catch (error) {
    signal.throwIfAborted();
    throw fileError(error, "write", file);
  }
}

/** The path to rename the export onto: the file itself, if `path` is a link to it. Errors call it `name`. */
function renameTarget(path: string, name: string, env: Env): string {
  const found = statIfPresent(path);
  if (!found) return path;
  if (!found.isFile) {
    throw new BusError("cannot_write", `${name} is not a regular file`, { hint: "name one, or none for stdout" });
  }
  const real = Deno.realPathSync(path);
  const state = stateDir(env);
  if (statIfPresent(state) && real.startsWith(`${Deno.realPathSync(state)}/store.`)) {
    throw new BusError("cannot_write", `${name} is part of the store itself`, { hint: "name another file" });
  }
  return real;
}
