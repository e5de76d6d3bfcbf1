import { expandHome } from "../../platform/files.ts";
import type { CallSite, Payload } from "../harness.ts";
import { textAt } from "../payload.ts";
import { onFile, type ToolAction, type ToolCall, toolCall } from "../tool_call.ts";

/** The call that one of pi's tool events is about. */
export function callOf(payload: Payload): ToolCall {
  const tool = textAt(payload, "toolName") ?? "";
  return toolCall(textAt(payload, "toolCallId"), tool, actionOf(tool, payload.input));
}

/** The file that pi means by `path`: it drops a leading `@`, makes all spaces plain, and takes `~` and a file URL. */
export function namedFile(path: string, { env }: CallSite): Promise<string> {
  const plain = path.replace(/^@/, "").replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ");
  return Promise.resolve(plain.startsWith("file://") ? pathOfUrl(plain) : expandHome(plain, env));
}

function pathOfUrl(url: string): string {
  try {
    return decodeURIComponent(new URL(url).pathname);
  } catch {
    // pi fails on it too, and touches no file.
    return url;
  }
}

function actionOf(tool: string, input: unknown): ToolAction {
  const path = textAt(input, "path");
  switch (tool) {
    case "read":
      return onFile("read", path);
    case "edit":
      return onFile("edit", path);
    case "write":
      return onFile("replace", path);
    case "bash":
      return { files: [], command: textAt(input, "command") };
    default:
      return { files: [] };
  }
}
