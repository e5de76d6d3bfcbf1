import type { Group } from "../definition.ts";

/** The command that wires coding agents and git to muxbus. */
export const SETUP_COMMANDS: Group["routes"] = {
  setup: () => import("./setup.ts"),
  doctor: () => import("../doctor/doctor.ts"),
};
