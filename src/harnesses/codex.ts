import type { Harness } from "./harness.ts";

/** Codex. */
export const CODEX: Harness = {
  kind: "codex",
  resume: (session) => ["codex", "resume", session],
};
