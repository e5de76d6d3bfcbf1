import type { Harness } from "./harness.ts";

/** opencode. */
export const OPENCODE: Harness = {
  kind: "opencode",
  resume: (session) => ["opencode", "--session", session],
};
