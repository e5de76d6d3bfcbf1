import type { Env } from "../platform/env.ts";
import { BusError } from "../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";
import { canonicalPathResource, isPathResource, PATH_PREFIX } from "./paths/name.ts";
import { fileSetsOverlap, filesOfClaim } from "./paths/file_set.ts";

/** The name under which a resource is claimed. That of a `path:` is absolute, with its links followed. */
export function parseResource(text: string, env: Env): string {
  const name = withinLimit("the resource's name", text.trim(), MAX_NAME);
  if (!name) throw new BusError("no_resource", "the resource's name is empty", { hint: "name one, like browser" });
  if (!name.startsWith(PATH_PREFIX)) return name;
  const canonical = canonicalPathResource(name.slice(PATH_PREFIX.length).trimStart(), env.HOME);
  return withinLimit("the claim's absolute path", canonical, MAX_NAME);
}

/** The resources of one claim, each once. */
export function parseResources(texts: string[], env: Env): string[] {
  return [...new Set(texts.map((text) => parseResource(text, env)))];
}

/** Whether a hold on one resource excludes a hold on the other. For two file claims, it looks at the disk. */
export function overlaps(a: string, b: string): boolean {
  return a === b || (isPathResource(a) && isPathResource(b) && fileSetsOverlap(filesOfClaim(a), filesOfClaim(b)));
}

/** What a stored resource would be called if it were claimed now. */
export function currentName(resource: string): string {
  try {
    return parseResource(resource, {});
  } catch {
    return resource;
  }
}
