import type { Group } from "../definition.ts";

/** The commands of the agent registry and its daemon. */
export const BUS_COMMANDS: Group["routes"] = {
  list: () => import("./list.ts"),
  get: () => import("./get.ts"),
  report: () => import("./report.ts"),
  wait: () => import("./wait.ts"),
  watch: () => import("./watch.ts"),
  ack: () => import("./ack.ts"),
  remove: () => import("./remove.ts"),
  guard: () => import("../guard.ts"),
  hook: () => import("./hook.ts"),
  serve: () => import("./serve.ts"),
  ping: () => import("./ping.ts"),
};
