import type { Env } from "./env.ts";
import { BusError } from "./errors.ts";

/** The text of a file, or undefined if there is none. */
export function readTextIfPresent(path: string): string | undefined {
  return unlessMissing(() => Deno.readTextFileSync(path));
}

/** The facts of a file, following links, or undefined if there is none. */
export function statIfPresent(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.statSync(path));
}

/** Removes a file that may not be there. */
export function removeIfPresent(path: string): void {
  unlessMissing(() => Deno.removeSync(path));
}

/** `path` made absolute against `directory`, which is undefined if it has been removed. */
export function absolutePath(path: string, directory: string | undefined): string {
  if (path.startsWith("/")) return path;
  if (directory !== undefined) return `${directory}/${path}`;
  throw new BusError("no_directory", `cannot find ${path}: the working directory has been removed`, {
    hint: "cd to one that exists, or give an absolute path",
  });
}

/** Whether a path starts with a `~` that a shell would have expanded. Quoted or set by cron, it reaches us as it is. */
export function startsAtHome(path: string): boolean {
  return path === "~" || path.startsWith("~/");
}

/** `path` with its leading `~` expanded, or as it is if HOME is not set. */
export function expandHome(path: string, { HOME }: Env): string {
  return HOME && startsAtHome(path) ? HOME + path.slice(1) : path;
}

function unlessMissing<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    const code = (error as { code?: string }).code;
    // A file under /proc answers ESRCH when its process ends between the open and the read.
    if (error instanceof Deno.errors.NotFound || code === "ENOTDIR" || /os error 3\)/.test(String(error))) {
      return undefined;
    }
    throw error;
  }
}

/** The text of a file between two byte offsets. */
export function readRange(path: string, start: number, end: number): string {
  const file = Deno.openSync(path);
  try {
    const bytes = new Uint8Array(end - start);
    file.seekSync(start, Deno.SeekMode.Start);
    return new TextDecoder().decode(bytes.subarray(0, file.readSync(bytes) ?? 0));
  } finally {
    file.close();
  }
}
