import { sleep } from "../../platform/timers.ts";
import { plainCause } from "../failures.ts";
import { textAt } from "../payload.ts";
import type { Retry } from "../screen.ts";
import { lastEntryMatching, lastLinesWith } from "../transcript.ts";

const LAG_MS = 1000;
const POLL_MS = 50;

/**
 * Those of the `ended` subagents whose results the agent has had. A result starts a turn with no event, and the
 * transcript, which alone tells of it, lags behind the hooks.
 */
export async function untilResultsLogged(log: string, ended: string[]): Promise<string[]> {
  const deadline = performance.now() + LAG_MS;
  while (true) {
    const told = ended.length > 0 ? lastLinesWith(log, "<task-id>").join() : "";
    const read = ended.filter((id) => told.includes(`<task-id>${id}</task-id>`));
    if (read.length === ended.length || performance.now() > deadline) return read;
    await sleep(POLL_MS);
  }
}

/** The request that Qwen Code is about to try again, if its failure is the last that the transcript has. */
export function retryInLog(log: string, now: number): Retry | undefined {
  const entry = lastEntryMatching(log, /\S/);
  const field = (name: string): string | undefined => textAt(entry, "systemPayload", "uiEvent", name);
  if (field("event.name") !== "qwen-code.api_error") return undefined;
  const cause = plainCause(field("error_message") ?? "unknown");
  return { cause, waitedMs: now - Date.parse(field("event.timestamp") ?? "") || 0 };
}
