import type { Harness } from "./harness.ts";

/** Claude Code. */
export const CLAUDE: Harness = {
  kind: "claude",
  resume: (session) => ["claude", "--resume", session],
};
