// How Codex reports its calls:
//
// | Call                                 | Events                                                                 |
// | ------------------------------------ | ---------------------------------------------------------------------- |
// | a command with a `workdir`           | `cwd` is that directory                                                |
// | a command that outlasts its call     | PostToolUse comes only if the model waits for it again, and sees it end |
// | input for a command that is running  | none                                                                   |
// | a patch that fails                   | no PostToolUse                                                         |
// | an MCP call that fails               | no PostToolUse                                                         |
// | a command that is only `apply_patch` | the command's PreToolUse, then both events of a nested patch           |
import type { Payload } from "../harness.ts";
import { patchUses } from "../patch.ts";
import { textAt } from "../payload.ts";
import { type FileUse, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";

/** The call that one of Codex's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  // A nested patch takes the place of its command, whose end has no event.
  const parent = tool === "apply_patch" ? textAt(payload, "parent_tool_use_id") : undefined;
  return toolCall(parent ?? textAt(payload, "tool_use_id"), tool, actionOf(tool, payload));
}

function actionOf(tool: string, payload: Payload): ToolAction {
  const command = textAt(payload, "tool_input", "command");
  if (tool === "Bash") return { files: [], command };
  if (tool !== "apply_patch") return { files: [] };
  // The event's directory is the workspace, but a nested patch starts where its command has gone.
  const start = textAt(payload, "workspace_cwd") && textAt(payload, "cwd");
  return { files: patchUses(command).map((use) => start ? startingAt(start, use) : use) };
}

function startingAt(directory: string, use: FileUse): FileUse {
  const absolute = (path: string): string => path.startsWith("/") ? path : `${directory}/${path}`;
  const path = absolute(use.path);
  return use.type === "move" ? { ...use, path, to: absolute(use.to) } : { ...use, path };
}
