import { dirname } from "node:path";

/** Locks a folder under `.tools`, which several worktrees may share, until the result is disposed of. */
export async function lockTool(folder: string): Promise<Disposable> {
  await Deno.mkdir(dirname(folder), { recursive: true });
  const lock = await Deno.open(`${folder}.lock`, { create: true, write: true });
  await lock.lock(true);
  return lock;
}
