import type { Payload } from "../harness.ts";
import { patchUses } from "../patch.ts";
import { textAt } from "../payload.ts";
import { type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";

/** The call that one of Codex's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  return toolCall(textAt(payload, "tool_use_id"), tool, actionOf(tool, payload.tool_input));
}

/** Whether a patch that has run was not applied. */
export function hasFailed(payload: Payload): boolean {
  return payload.tool_name === "apply_patch" && /^Exit code: (?!0\b)/.test(textAt(payload, "tool_response") ?? "");
}

function actionOf(tool: string, input: unknown): ToolAction {
  const command = textAt(input, "command");
  if (tool === "Bash") return { files: [], command, directory: textAt(input, "workdir") };
  return { files: tool === "apply_patch" ? patchUses(command) : [] };
}
