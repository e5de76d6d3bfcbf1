import type { Group } from "../definition.ts";

/** The commands for the person who watches the agents. */
export const VIEW_COMMANDS: Group["routes"] = {
  board: () => import("./board.ts"),
  monitor: () => import("./monitor.ts"),
  statusline: () => import("./statusline.ts"),
};
