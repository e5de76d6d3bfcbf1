import type { Harness } from "./harness.ts";

/** Gemini CLI. */
export const GEMINI: Harness = {
  kind: "gemini",
  resume: (session) => ["gemini", "--resume", session],
};
