import type { Group } from "../definition.ts";

/** The commands that start programs, and read or type into panes. */
export const PANE_COMMANDS: Group["routes"] = {
  spawn: () => import("./spawn.ts"),
  send: () => import("./send.ts"),
  peek: () => import("./peek.ts"),
  approve: () => import("./approve.ts"),
  resume: () => import("./resume.ts"),
  run: () => import("../run.ts"),
};
