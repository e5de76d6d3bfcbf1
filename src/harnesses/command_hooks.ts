// The input and output of command hooks, in the layout that most of the programs share. The names of their
// events and tools differ, so each harness maps those itself.
import type { AgentEvent, HookEvent, Payload } from "./harness.ts";
import { textAt } from "./payload.ts";
import type { ToolAction } from "./tool_call.ts";
import { awaitingAnswer, awaitingApproval, describeCall, questionsIn } from "./wants.ts";

/** `agentEvent` with the session, directory and subagent that the payload names. */
export function commandHookEvent(payload: Payload, agentEvent: AgentEvent | undefined): HookEvent | undefined {
  const cwd = textAt(payload, "workspace_cwd") ?? textAt(payload, "cwd");
  const id = textAt(payload, "agent_id");
  return agentEvent && { agentEvent, session: textAt(payload, "session_id"), cwd, subagent: id ? { id } : undefined };
}

/** What `SessionStart` means. */
export function startEvent(payload: Payload): AgentEvent {
  const source = textAt(payload, "source") ?? "startup";
  if (source === "compact") return { type: "compacted" };
  return { type: "start", fresh: source === "startup", blank: source === "startup" || source === "clear" };
}

/** What `PermissionRequest` means, for the `action` that it is about. */
export function permissionEvent(payload: Payload, action: ToolAction): AgentEvent {
  const input = payload.tool_input;
  const question = questionsIn(input);
  const call = describeCall(action, { tool: textAt(payload, "tool_name"), input, cwd: textAt(payload, "cwd") });
  const wanted = question ? awaitingAnswer(question) : awaitingApproval(call);
  return { type: "blocked", message: textAt(payload, "message") ?? wanted };
}

/** What a notification of a dialog means, when it has no more than a message. */
export function blockedEvent(payload: Payload, reminder?: boolean): AgentEvent {
  return { type: "blocked", message: textAt(payload, "message") ?? awaitingApproval(undefined), reminder };
}

/** The output that adds context for the model. */
export function contextOutput(text: string, payload: Payload): unknown {
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: text } };
}

/** The output that stops a tool at `PreToolUse`. */
export function denialOutput(text: string): unknown {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: text },
  };
}
