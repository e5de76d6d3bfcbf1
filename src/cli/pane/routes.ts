import type { Group } from "../definition.ts";

/** The commands that read or type into panes. */
export const PANE_COMMANDS: Group["routes"] = {
  send: () => import("./send.ts"),
  peek: () => import("./peek.ts"),
};
