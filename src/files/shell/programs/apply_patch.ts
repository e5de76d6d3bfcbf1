import { record } from "../record.ts";
import { pathOf, type Status } from "../shell.ts";
import { runUnknown } from "./others.ts";
import type { Call } from "./program.ts";

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm;

/** `apply_patch`, which some agents have as a command. Its patch is its argument or its input. */
export function applyPatch(call: Call): Status {
  const { args, shell } = call;
  const patch = args.length > 0 ? args[0] : shell.input.text;
  if (patch === undefined || shell.cwd === undefined) return runUnknown(call);
  for (const [, action, name, newName] of patch.matchAll(HEADER)) {
    const [path, to] = [pathOf(shell, name!.trim()), pathOf(shell, newName?.trim())];
    if (path) record(call, { type: action === "Add" ? "replace" : action === "Update" ? "edit" : "remove", path });
    if (path && to) record(call, { type: "move", path, to });
  }
  shell.disk.stir();
  return undefined;
}
