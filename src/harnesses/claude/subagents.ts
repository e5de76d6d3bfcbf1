import type { Payload, SubagentNews } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";

// A shell or a monitor may run for ever, and nobody waits for its result.
const AWAITED = ["subagent", "workflow"];

/** Whether a prompt is Claude Code's own notice that a background task has ended. */
export function isTaskNotification(prompt: string): boolean {
  return prompt.startsWith("<task-notification>");
}

/** What an event tells of background subagents. Each ends in a notification, even if it fails or is killed. */
export function subagentNews(payload: Payload): SubagentNews | undefined {
  const { background_tasks: tasks, tool_response: response } = payload;
  if (Array.isArray(tasks)) {
    const awaited = tasks.filter((task) => AWAITED.includes(textAt(task, "type") ?? ""));
    return { running: awaited.flatMap((task) => textAt(task, "id") ?? []) };
  }
  if (valueAt(response, "status") === "async_launched") {
    return { started: textAt(response, payload.tool_name === "Workflow" ? "taskId" : "agentId") };
  }
  const prompt = textAt(payload, "prompt") ?? "";
  if (!isTaskNotification(prompt)) return undefined;
  return { read: [...prompt.matchAll(/^<task-id>([\w-]+)<\/task-id>$/gm)].map(([, id]) => id!) };
}
