import { failedWith, retryStatus } from "../failures.ts";
import type { AgentEvent, HookEvent, Payload, SubagentNews } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { awaitingAnswer, awaitingApproval, questionsIn, shortPath } from "../wants.ts";
import { callOf } from "./tools.ts";

/** What the input of one of opencode's plugin handlers means, if anything. */
export function parse(payload: Payload): HookEvent | undefined {
  const agentEvent = payload.hook === "event" ? busEvent(payload) : handlerEvent(payload);
  const properties = valueAt(payload, "event", "properties");
  const session = textAt(payload, "input", "sessionID") ?? textAt(properties, "sessionID") ??
    textAt(properties, "info", "id");
  return agentEvent && { agentEvent, session, cwd: textAt(payload, "cwd"), subagents: subagentNews(payload) };
}

function promptOf(payload: Payload): string {
  const parts = valueAt(payload, "output", "parts");
  return (Array.isArray(parts) ? parts.flatMap((part) => textAt(part, "text") ?? [])[0] : undefined) ?? "";
}

/** opencode hands over a background subagent's result as a prompt. */
function subagentNews(payload: Payload): SubagentNews | undefined {
  const id = /^<task id="([\w-]+)" state=/.exec(promptOf(payload))?.[1];
  return id ? { read: [id] } : undefined;
}

function handlerEvent(payload: Payload): AgentEvent | undefined {
  switch (payload.hook) {
    case "init":
      return { type: "start", fresh: true };
    case "chat.message":
      return { type: "prompt", text: promptOf(payload), typed: !subagentNews(payload) };
    case "tool.execute.before":
      return { type: "tool", call: callOf(payload), shell: textAt(payload, "input", "tool") === "bash" };
    case "tool.execute.after":
      // It does not come after a tool that failed.
      return { type: "toolDone", call: callOf(payload) };
    case "tool.failed":
      return { type: "toolLost", call: callOf(payload) };
    case "answered":
      return { type: "busy", finished: { message: "", answer: textAt(payload, "answer") } };
    case "dispose":
      return { type: "end", exit: true };
  }
}

function busEvent(payload: Payload): AgentEvent | undefined {
  const { event } = payload;
  const properties = valueAt(event, "properties");
  switch (textAt(event, "type")) {
    case "session.created": {
      const parent = textAt(properties, "info", "parentID");
      return parent ? { type: "child", parent } : { type: "start", fresh: false, blank: true };
    }
    case "session.status":
      return statusEvent(valueAt(properties, "status"));
    case "permission.asked":
      return { type: "blocked", message: awaitingApproval(permissionOf(properties, textAt(payload, "cwd"))) };
    case "question.asked":
      return { type: "blocked", message: awaitingAnswer(questionsIn(properties)) };
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      return { type: "busy" };
    case "session.idle":
      return { type: "stop", message: "", answer: textAt(payload, "answer"), canContinue: false, echo: true };
    case "session.error": {
      const name = textAt(properties, "error", "name") ?? "unknown";
      if (name === "MessageAbortedError") return { type: "interrupt" };
      const data = valueAt(properties, "error", "data");
      const failed = failedWith(textAt(data, "message") ?? name, valueAt(data, "statusCode") === 429);
      return { type: "stop", ...failed, canContinue: false };
    }
  }
}

function statusEvent(status: unknown): AgentEvent | undefined {
  const [type, next, now] = [textAt(status, "type"), valueAt(status, "next"), Date.now()];
  if (type !== "retry") return type === "busy" ? { type: "busy" } : undefined;
  const retry = { cause: textAt(status, "message") ?? "unknown", waitMs: typeof next === "number" ? next - now : 0 };
  return { type: "busy", retry: retryStatus(retry, now) };
}

function permissionOf(properties: unknown, cwd: string | undefined): string {
  const [path, patterns] = [textAt(properties, "metadata", "filepath"), valueAt(properties, "patterns")];
  const subject = path ? shortPath(path, cwd) : Array.isArray(patterns) ? patterns.join(", ") : "";
  const permission = textAt(properties, "permission") ?? "";
  const command = permission === "bash" ? textAt(properties, "metadata", "command") : undefined;
  return command ?? `${permission} ${subject}`.trim();
}
