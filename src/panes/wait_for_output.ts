import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { sleep } from "../platform/timers.ts";
import { deadPaneError } from "./multiplexer.ts";
import { multiplexerFor } from "./connect.ts";
import type { PaneRef } from "./pane.ts";
import { isReplaced, requirePane } from "./snapshots.ts";

const POLL_MS = 60;
const POLLS_PER_CHECK = 8;
const UNREACHABLE_MS = 10_000;

/** Where and how long to wait for output. */
export interface OutputWait {
  env: Env;
  /** Lines of history to search besides the visible screen; 200 unless given. */
  lines?: number;
  /** Ends the wait. The pane is still read once if it has aborted already. */
  signal?: AbortSignal;
}

/**
 * The first unwrapped line of a pane that matches, old output included, or undefined once `signal` aborts. Throws `gone`
 * when the pane is gone or dead, and `unreachable` when its server cannot be asked at first or stays silent.
 */
export async function waitForOutput(pane: PaneRef, pattern: RegExp, wait: OutputWait): Promise<string | undefined> {
  const { env, lines = 200, signal } = wait;
  const mux = multiplexerFor(pane, env);
  let info = await requirePane(pane, env);
  let answeredAt = performance.now();
  for (let poll = 1;; poll++) {
    try {
      if (poll % POLLS_PER_CHECK === 0) info = await requirePane(info.ref, env);
      const { text } = await mux.capture(info.ref.id, { history: lines, join: true });
      const match = firstMatch(text, pattern);
      // A server that restarted between two polls may have given this id to another pane.
      if (match !== undefined && !isReplaced(info.ref, await mux.snapshot())) return match;
      if (info.dead) throw deadPaneError(`the program in pane ${pane.id} ended with no matching output`);
      answeredAt = performance.now();
    } catch (error) {
      const isTemporary = hasCode(error, "unreachable", "tool_timeout") &&
        performance.now() - answeredAt < UNREACHABLE_MS;
      if (!isTemporary) throw error;
    }
    await sleep(POLL_MS, signal);
    if (signal?.aborted) return undefined;
  }
}

function firstMatch(text: string, pattern: RegExp): string | undefined {
  // Joined lines keep the blanks at their end, which `$` should not see but a pattern for a prompt may name.
  const matches = (line: string): boolean => line.trimEnd().search(pattern) >= 0 || line.search(pattern) >= 0;
  return text.replace(/\n+$/, "").split("\n").find(matches)?.trimEnd();
}
