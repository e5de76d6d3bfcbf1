import type { Env } from "../platform/env.ts";
import { hasCode } from "../platform/errors.ts";
import { linearForm } from "../platform/linear_pattern.ts";
import { PatternSearch } from "../platform/pattern_search.ts";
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
 * when the pane is gone or dead, and `unreachable` when its server cannot be asked at first or stays silent. Throws
 * `bad_pattern` if one search runs into its time limit.
 */
export async function waitForOutput(pane: PaneRef, pattern: RegExp, wait: OutputWait): Promise<string | undefined> {
  const search = new PatternSearch(pattern, { linearForm });
  return await pollForMatch(pane, search, wait).finally(() => search.close());
}

async function pollForMatch(pane: PaneRef, search: PatternSearch, wait: OutputWait): Promise<string | undefined> {
  const { env, lines = 200, signal } = wait;
  const mux = multiplexerFor(pane, env);
  let info = await requirePane(pane, env);
  let answeredAt = performance.now();
  let unmatched: string | undefined;
  for (let poll = 1;; poll++) {
    try {
      if (poll % POLLS_PER_CHECK === 0) info = await requirePane(info.ref, env);
      const { text } = await mux.capture(info.ref.id, { history: lines, join: true });
      const match = text === unmatched ? undefined : await firstMatch(text, search, signal);
      if (match === undefined) unmatched = text;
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

async function firstMatch(text: string, search: PatternSearch, signal?: AbortSignal): Promise<string | undefined> {
  // Joined lines keep the blanks at their end, which `$` should not see but a pattern for a prompt may name.
  const lines = [...new Set(text.replace(/\n+$/, "").split("\n").flatMap((line) => [line.trimEnd(), line]))];
  return lines[(await search.test(lines, signal)).indexOf(true)]?.trimEnd();
}
