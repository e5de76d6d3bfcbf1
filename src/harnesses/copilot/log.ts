// A session's events.jsonl holds what Copilot CLI's hooks leave out: the answer, a failure, and its subagents' ends.
import { sleep } from "../../platform/timers.ts";
import { failedWith } from "../failures.ts";
import type { LoggedEnd, Status, SubagentNews } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { lastEntryMatching, lastLinesWith } from "../transcript.ts";

// The entries of a subagent have an `agentId` after their data.
const OWN_MESSAGE = /^\{"type":"(?:user\.message|assistant\.message|session\.error)",(?!.*\},"agentId":")/;

const FLUSH_MS = 1000;
const POLL_MS = 25;

/** Waits until the log has all that happened before `at`. It is written in batches, each a moment late. */
export async function untilLogged(log: string, at: number | undefined): Promise<void> {
  for (const deadline = Date.now() + FLUSH_MS; at && Date.now() < deadline; await sleep(POLL_MS)) {
    if (Date.parse(textAt(lastEntryMatching(log, /\}$/), "timestamp") ?? "") >= at) return;
  }
}

/** The model's last message in a turn that has just stopped. */
export function answerInLog(log: string): string | undefined {
  const entry = lastEntryMatching(log, OWN_MESSAGE);
  return textAt(entry, "type") === "assistant.message" ? textAt(entry, "data", "content") : undefined;
}

/** Why a session's last turn failed. */
export function failureInLog(log: string): Status | undefined {
  const entry = lastEntryMatching(log, OWN_MESSAGE);
  if (textAt(entry, "type") !== "session.error") return undefined;
  const isLimit = /^(rate_limit|quota)$/.test(textAt(entry, "data", "errorType") ?? "");
  return failedWith(textAt(entry, "data", "message") ?? "unknown", isLimit);
}

/** The subagents that have ended, and those whose results the agent has had: by a notice, or as that of its call. */
export function subagentsInLog(log: string): SubagentNews {
  const lines = lastLinesWith(log, '"agentId":"');
  const idsIn = (kind: RegExp): string[] =>
    lines.filter((line) => kind.test(line)).flatMap((line) => /"agentId":"([\w-]+)"/.exec(line)?.[1] ?? []);
  return {
    ended: idsIn(/^\{"type":"subagent\.(completed|failed)"/),
    read: idsIn(/^\{"type":"(system\.notification"|subagent\.started".*"executionMode":"sync")/),
  };
}

/** What stands for a subagent's log, since its entries are in that of its session. */
export function subagentLog(log: string, id: string): string {
  return `${log}#${id}`;
}

/** How a subagent ended, by its {@link subagentLog}. */
export function endInLog(both: string): LoggedEnd | undefined {
  const [, log, id] = /^(.*)#([\w-]+)$/s.exec(both) ?? [];
  const entry = lastEntryMatching(log, new RegExp(`^\\{"type":"(subagent\\.\\w+|user\\.message)".*"agentId":"${id}"`));
  const [type, at] = [textAt(entry, "type"), Date.parse(textAt(entry, "timestamp") ?? "")];
  if (type === "subagent.failed") return { at, outcome: "failed" };
  if (type !== "subagent.completed") return undefined;
  return { at, outcome: valueAt(entry, "data", "cancelled") === true ? "interrupted" : "finished" };
}
