import type { Group } from "../definition.ts";

/** The commands that back the bus up and bring data in. */
export const ARCHIVE_COMMANDS: Group["routes"] = {
  export: () => import("./export.ts"),
  import: () => import("./import.ts"),
};
