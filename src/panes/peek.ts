import type { Env } from "../platform/env.ts";
import { multiplexerFor } from "./connect.ts";
import type { PaneRef } from "./pane.ts";
import { requirePane } from "./snapshots.ts";

/** How much of a pane to read. */
export interface PeekOptions {
  env: Env;
  /** Lines of history before the visible screen; 60 unless given. */
  lines?: number;
  /** Join the lines that the terminal wrapped. */
  join?: boolean;
  /** Called if history is wanted and the pane has none to give. */
  onNoScrollback?(): void;
}

/** A pane's visible screen after some history, without trailing newlines. Throws `gone` or `unreachable`. */
export async function peek(pane: PaneRef, { env, lines = 60, join, onNoScrollback }: PeekOptions): Promise<string> {
  const { ref } = await requirePane(pane, env);
  const { text, noScrollback } = await multiplexerFor(pane, env).capture(ref.id, { history: lines, join });
  if (noScrollback) onNoScrollback?.();
  return text.trimEnd();
}
