import type { Group } from "../definition.ts";

/** The commands that wire coding agents and git to muxbus, and check an installation. */
export const SETUP_COMMANDS: Group["routes"] = {
  setup: () => import("./setup.ts"),
  doctor: () => import("../doctor/doctor.ts"),
};
