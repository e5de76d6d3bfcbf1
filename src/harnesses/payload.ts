import type { Payload } from "./harness.ts";

const PATCH_PATH = /^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): *([^\n]*)/gm;

/** The value at a path of fields, or undefined if any of them is missing. */
export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (inner as Payload | null | undefined)?.[name], value);
}

/** The text at a path of fields, or undefined if there is none or it is empty. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

/** The files that a patch in the `apply_patch` format adds, changes, deletes or moves to. */
export function patchPaths(patch: string | undefined): string[] {
  return [...new Set([...(patch ?? "").matchAll(PATCH_PATH)].map(([, path]) => path!.trim()).filter(Boolean))];
}
