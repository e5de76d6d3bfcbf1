import { expandHome, statIfPresent } from "../platform/files.ts";
import type { PathBase } from "../platform/process/caller.ts";
import { shellQuote } from "../platform/text.ts";
import { PATH_PREFIX } from "./paths/name.ts";

/**
 * A warning for a resource that is valid as it was typed, but probably not what was meant.
 *
 * | Typed                                            | Probably meant    |
 * |--------------------------------------------------|-------------------|
 * | `Path:a`, `path :a`                              | `path:a`          |
 * | `path:a,b`, where no such file exists            | `path:a path:b`   |
 * | `a.ts` or `src/a`, which exists; `src/*.ts`      | `path:` before it |
 */
export function nearMiss(text: string, caller: PathBase): string | undefined {
  const name = text.trim();
  const [, prefix, glob = ""] = /^(path\s*:)\s*(.+)$/is.exec(name) ?? [];
  if (prefix === PATH_PREFIX) {
    const globs = listedGlobs(glob, caller);
    return globs.length > 1 ? `${name} is one path with a comma in it; for several, claim ${words(globs)}` : undefined;
  }
  if (!prefix && !looksLikeFiles(name, caller)) return undefined;
  return `${name} is only a name, and guards no file; for that, claim ${words(listedGlobs(glob || name, caller))}`;
}

function words(globs: string[]): string {
  return globs.map((glob) => shellQuote(PATH_PREFIX + glob)).join(" ");
}

/** The parts of a list with commas. A comma in `{a,b}`, in `[,]`, after a backslash or in a name that exists is none. */
function listedGlobs(glob: string, caller: PathBase): string[] {
  const masked = glob.replace(/\\.|\[[^\]]*\]|\{.*\}/gs, (part) => "_".repeat(part.length));
  const commas = [...masked.matchAll(/,/g)].map(({ index }) => index);
  if (commas.length === 0) return [glob];
  const slash = glob.indexOf("/", commas.at(-1));
  if (entryOf(slash < 0 ? glob : glob.slice(0, slash), caller)) return [glob];
  return [-1, ...commas].map((start, index) => glob.slice(start + 1, commas[index]).trim()).filter(Boolean);
}

// A bare word such as `tests` is a fair name for a resource, even beside a directory of that name.
function looksLikeFiles(name: string, caller: PathBase): boolean {
  const entry = entryOf(name, caller);
  if (entry) return entry.isFile || (entry.isDirectory && name.includes("/"));
  const [, directory] = /^([^*]*\/)[^*/]*\*/.exec(name) ?? [];
  return name.startsWith("**/") || Boolean(directory && entryOf(directory, caller));
}

function entryOf(path: string, { cwd, env }: PathBase): Deno.FileInfo | undefined {
  try {
    const expanded = expandHome(path, env);
    return expanded.startsWith("/") ? statIfPresent(expanded) : cwd ? statIfPresent(`${cwd}/${expanded}`) : undefined;
  } catch {
    // Any text can name a resource, and not every text can name a file.
    return undefined;
  }
}
