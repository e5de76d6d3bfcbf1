import { failedWith } from "../failures.ts";
import type { Status } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { lastLineMatching } from "../transcript.ts";

const MESSAGE = /"type":"(user|assistant)"/;

/** Why a session's last turn failed, by its transcript. */
export function failureInLog(log: string): Status | undefined {
  try {
    const entry: unknown = JSON.parse(lastLineMatching(log, MESSAGE) ?? "null");
    if (valueAt(entry, "isApiErrorMessage") !== true) return undefined;
    return failedWith(
      textAt(entry, "message", "content", "0", "text") ?? "unknown",
      textAt(entry, "error") === "rate_limit",
    );
  } catch {
    return undefined;
  }
}
