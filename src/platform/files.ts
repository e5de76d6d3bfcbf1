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

/** `path` made absolute against the working directory. */
export function absolutePath(path: string): string {
  if (path.startsWith("/")) return path;
  const directory = workingDirectory();
  if (directory !== undefined) return `${directory}/${path}`;
  throw new BusError("no_directory", `cannot find ${path}: the working directory has been removed`, {
    hint: "cd to one that exists, or give an absolute path",
  });
}

/** The working directory, or undefined if it has been removed. */
export function workingDirectory(): string | undefined {
  return unlessMissing(() => Deno.cwd());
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
