import { BusError } from "../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../platform/limits.ts";
import type { PathBase } from "../platform/process/caller.ts";
import { canonicalPathResource, isPathResource, PATH_PREFIX } from "./paths/name.ts";
import { foldName } from "./paths/disk.ts";
import { type FileSet, fileSetsOverlap, filesOfClaim } from "./paths/file_set.ts";

/** The most resources of one claim or release. */
export const MAX_RESOURCES: number = 32;

/** The name under which a resource is claimed. That of a `path:` is absolute, with its links followed. */
export function parseResource(text: string, caller: PathBase): string {
  const name = withinLimit("the resource's name", text.trim(), MAX_NAME);
  if (!name) throw new BusError("no_resource", "the resource's name is empty", { hint: "name one, like browser" });
  if (!name.startsWith(PATH_PREFIX)) return name;
  const canonical = canonicalPathResource(name.slice(PATH_PREFIX.length).trimStart(), caller);
  return withinLimit("the claim's absolute path", canonical, MAX_NAME);
}

/** The resources of one claim or release, each spelling once. */
export function parseResources(texts: string[], caller: PathBase): string[] {
  if (texts.length === 0) throw new BusError("no_resource", "no resource is named", { hint: "name one, like browser" });
  if (texts.length > MAX_RESOURCES) {
    throw new BusError("too_large", `${texts.length} resources are named, and the limit is ${MAX_RESOURCES}`);
  }
  return [...new Set(texts.map((text) => parseResource(text, caller)))];
}

/** Each resource once, in its first spelling. */
export function distinctResources(names: string[]): string[] {
  return names.filter((name, index) => names.findIndex((other) => sameResource(other, name)) === index);
}

/**
 * What all spellings of one resource have in common: letter case, Unicode form and the length of a space do not count.
 * A lease keeps the spelling that it was claimed under. The system decides which paths are the same.
 */
export function resourceKey(resource: string): string {
  if (isPathResource(resource)) return foldName(resource);
  const folded = resource.normalize("NFD").toLowerCase().toUpperCase().toLowerCase().normalize("NFC");
  // `Path:/a` is a plain name, and must not become the claim on a file.
  return folded.replace(/\s+/g, " ").replace(/^path:/, "Path:");
}

/** Whether two names are spellings of one resource. */
export function sameResource(a: string, b: string): boolean {
  return a === b || resourceKey(a) === resourceKey(b);
}

/** The holds on a resource. Those under this very spelling come first: an earlier release granted each separately. */
export function holdsOn<T extends { resource: string }>(resource: string, holds: T[]): T[] {
  const key = resourceKey(resource);
  const others = holds.filter((hold) => hold.resource !== resource && resourceKey(hold.resource) === key);
  return [...holds.filter((hold) => hold.resource === resource), ...others];
}

/** Says whether a hold on one resource excludes a hold on the other. */
export type Overlaps = (a: string, b: string) => boolean;

/** Whether a hold on one resource excludes a hold on the other. For two file claims, it looks at the disk. */
export function overlaps(a: string, b: string, filesOf: (resource: string) => FileSet[] = filesOfClaim): boolean {
  if (a === b || !isPathResource(a) || !isPathResource(b)) return sameResource(a, b);
  return fileSetsOverlap(filesOf(a), filesOf(b));
}

/** An {@link overlaps} for many pairs, which looks each resource up only once. */
export function rememberingOverlaps(): Overlaps {
  const known = new Map<string, FileSet[]>();
  const filesOf = (resource: string): FileSet[] => {
    if (!known.has(resource)) known.set(resource, filesOfClaim(resource));
    return known.get(resource)!;
  };
  return (a, b) => overlaps(a, b, filesOf);
}

/** What a stored resource would be called if it were claimed now. */
export function currentName(resource: string): string {
  try {
    return parseResource(resource, { env: {}, cwd: undefined });
  } catch {
    return resource;
  }
}
