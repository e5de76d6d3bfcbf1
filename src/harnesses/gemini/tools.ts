import type { Payload } from "../harness.ts";
import { textAt, valueAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";
import { joinedToolNames, mcpToolNames } from "../tool_names.ts";

const MOVED = /^(<untrusted_context>\n)?Command moved to background/;

/** The call that one of Gemini CLI's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "tool_name") ?? "";
  const call = toolCall(undefined, tool, actionOf(tool, payload.tool_input));
  // A person can also send a running command to the background.
  const moved = call.command && MOVED.test(textAt(payload, "tool_response", "llmContent") ?? "");
  return moved ? { ...call, background: true } : call;
}

/** The names of an event's tool. Gemini CLI shortens a long one, and then only `mcp_context` has its parts. */
export function toolNames(payload: Payload): string[] {
  const name = textAt(payload, "tool_name") ?? "";
  const [server, tool] = ["server_name", "tool_name"].map((part) => textAt(payload, "mcp_context", part));
  if (server && tool) return [name, ...mcpToolNames(server, tool)];
  return [name, ...name.startsWith("mcp_") ? joinedToolNames(name.slice("mcp_".length)) : []];
}

/** Whether a file tool that has run did not do its work. */
export function hasFailed(payload: Payload): boolean {
  return payload.tool_name !== "run_shell_command" && Boolean(valueAt(payload, "tool_response", "error"));
}

function actionOf(tool: string, input: unknown): ToolAction {
  const path = textAt(input, "file_path");
  switch (tool) {
    case "read_file":
      return onFile("read", path);
    case "read_many_files":
      return { files: plainPaths(valueAt(input, "include")).map((path) => ({ type: "read", path })) };
    case "replace":
      return onFile("edit", path);
    case "write_file":
      return onFile("replace", path);
    case "run_shell_command":
      return {
        files: [],
        command: textAt(input, "command"),
        directory: textAt(input, "dir_path"),
        background: valueAt(input, "is_background") === true,
      };
    default:
      return { files: [] };
  }
}

// Brackets and braces stay: they are common in the names of routes, and a file of that very name wins over the pattern.
function plainPaths(patterns: unknown): string[] {
  return Array.isArray(patterns) ? patterns.filter((each) => typeof each === "string" && /^[^*?]+$/.test(each)) : [];
}
