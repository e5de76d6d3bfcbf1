import { plainCause } from "../failures.ts";
import { textAt } from "../payload.ts";
import type { Retry } from "../screen.ts";
import { lastEntryMatching } from "../transcript.ts";

/** The request that Qwen Code is about to try again, if its failure is the last that the transcript has. */
export function retryInLog(log: string, now: number): Retry | undefined {
  const entry = lastEntryMatching(log, /\S/);
  const field = (name: string): string | undefined => textAt(entry, "systemPayload", "uiEvent", name);
  if (field("event.name") !== "qwen-code.api_error") return undefined;
  const cause = plainCause(field("error_message") ?? "unknown");
  return { cause, waitedMs: now - Date.parse(field("event.timestamp") ?? "") || 0 };
}
