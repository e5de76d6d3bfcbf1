// The capitalised keys are those of `bermuda thread`, whose scripts read them.
import type { Identity } from "../../agents/identity/identity.ts";
import { formatRfc3339 } from "../../platform/local_time.ts";
import type { Message } from "../../threads/message.ts";
import { messageCount, type Thread } from "../../threads/thread.ts";

const NEVER = "0001-01-01T00:00:00Z";

/** An object as `--json` and the socket show it. */
export type Json = Record<string, unknown>;

/** An identity as `--json` shows it. */
export function identityJson({ name, job, run, pid }: Identity): Json {
  return { Name: name, JobID: job, RunID: run, PID: pid };
}

/** A message as `--json` shows it. */
export function messageJson(message: Message): Json {
  return {
    Seq: message.seq,
    Thread: message.thread,
    Kind: message.kind,
    By: identityJson(message.by),
    Resource: message.resource ?? "",
    Body: message.body,
    ExpiresAt: timeOrNull(message.expiresAt),
    CreatedAt: formatRfc3339(message.at),
    ...(message.answers !== undefined && { Answers: message.answers }),
    ...(message.byAgent !== undefined && { ByAgent: message.byAgent }),
    ...(message.key !== undefined && { Key: message.key }),
    ...(message.ends !== undefined && { [message.key === undefined ? "Retracts" : "Replaces"]: message.ends }),
    ...(message.ended && { Ended: message.ended.how, EndedBy: message.ended.seq ?? null }),
    ...(message.broke && { Broke: identityJson(message.broke) }),
  };
}

/** A thread as `--json` shows it. */
export function threadJson(thread: Thread): Json {
  return {
    ID: thread.id,
    About: thread.about,
    CreatedAt: formatRfc3339(thread.createdAt),
    Messages: messageCount(thread),
    LastAt: thread.lastAt ? formatRfc3339(thread.lastAt) : NEVER,
    WorkspaceID: thread.workspace?.id ?? "",
    ClosedAt: timeOrNull(thread.closedAt),
  };
}

/** A time as `--json` shows it. */
export function timeOrNull(at: number | undefined): string | null {
  return at === undefined ? null : formatRfc3339(at);
}
