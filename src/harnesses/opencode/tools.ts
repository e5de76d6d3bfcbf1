import type { Payload } from "../harness.ts";
import { patchUses } from "../patch.ts";
import { textAt, valueAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";
import { joinedToolNames } from "../tool_names.ts";

// Nothing but an underscore marks an MCP tool, and these of opencode's own have one too.
const BUILT_IN = /^(apply_patch|plan_(enter|exit))$/;

/** The call that one of opencode's tool handlers is about. After a call, an older plugin passes on only its id. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "input", "tool") ?? "";
  const args = valueAt(payload, "output", "args") ?? valueAt(payload, "input", "args");
  return toolCall(textAt(payload, "input", "callID"), tool, actionOf(tool, args));
}

/** The names of a handler's tool. */
export function toolNames(payload: Payload): string[] {
  const name = textAt(payload, "input", "tool") ?? "";
  return [name, ...BUILT_IN.test(name) ? [] : joinedToolNames(name)];
}

function actionOf(tool: string, args: unknown): ToolAction {
  const path = textAt(args, "filePath");
  switch (tool) {
    case "read":
      return onFile("read", path);
    case "edit":
    case "multiedit":
      return onFile("edit", path);
    case "write":
      return onFile("replace", path);
    case "bash":
      return { files: [], command: textAt(args, "command"), directory: textAt(args, "workdir") };
    default:
      return { files: patchUses(textAt(args, "patchText")) };
  }
}
