import type { AgentEvent, HookEvent, Payload } from "./harness.ts";

const PATCH_PATH = /^[ \t]*\*\*\* (?:Add File|Update File|Delete File|Move to): *([^\n]*)/gm;

/** The value at a path of fields, or undefined if any of them is missing. */
export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => (inner as Payload | null | undefined)?.[name], value);
}

/** The text at a path of fields, or undefined if there is none or it is empty. */
export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

/** The files that a patch in the `apply_patch` format adds, changes, deletes or moves to. */
export function patchPaths(patch: string | undefined): string[] {
  return [...new Set([...(patch ?? "").matchAll(PATCH_PATH)].map(([, path]) => path!.trim()).filter(Boolean))];
}

/** An event in the layout that Claude Code, Codex and Gemini CLI share. */
export function commandHookEvent(payload: Payload, agentEvent: AgentEvent | undefined): HookEvent | undefined {
  const cwd = textAt(payload, "workspace_cwd") ?? textAt(payload, "cwd");
  const id = textAt(payload, "agent_id");
  return agentEvent && { agentEvent, session: textAt(payload, "session_id"), cwd, subagent: id ? { id } : undefined };
}

/** What `SessionStart` means in that layout. */
export function startEvent(payload: Payload): AgentEvent {
  const source = textAt(payload, "source") ?? "startup";
  return source === "compact" ? { type: "compacted" } : { type: "start", fresh: source === "startup" };
}

/** What a request for permission means in that layout. */
export function blockedEvent(payload: Payload, reminder?: boolean): AgentEvent {
  return { type: "blocked", message: textAt(payload, "message") ?? "awaiting approval", reminder };
}

/** The output that adds context in that layout. */
export function contextOutput(text: string, payload: Payload): unknown {
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: text } };
}

/** The output with which Claude Code and Codex stop a tool. */
export function denialOutput(text: string): unknown {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: text },
  };
}
