import type { FileUse } from "./tool_call.ts";

const HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *([^\n]*)/gm;

/**
 * What a patch in the `apply_patch` format does, in order:
 *
 * | Header        | Use                                                  |
 * | ------------- | ---------------------------------------------------- |
 * | `Add File`    | `replace`, since it overwrites a file that is there  |
 * | `Update File` | `edit`                                               |
 * | `Move to`     | `move` of the file that the header before it updates |
 * | `Delete File` | `remove`                                             |
 */
export function patchUses(patch: string | undefined): FileUse[] {
  const uses: FileUse[] = [];
  for (const [, header, rest] of (patch ?? "").matchAll(HEADER)) {
    const [path, last] = [rest!.trim(), uses.at(-1)];
    if (path === "") continue;
    if (header === "Update File") uses.push({ type: "edit", path });
    else if (header === "Delete File") uses.push({ type: "remove", path });
    else if (header === "Move to" && last?.type === "edit") uses.push({ type: "move", path: last.path, to: path });
    else uses.push({ type: "replace", path });
  }
  return uses;
}
