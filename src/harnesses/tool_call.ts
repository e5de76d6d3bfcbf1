import { fingerprint } from "../platform/fingerprint.ts";

/** What a tool does to one file. An `edit` keeps the rest of the file, and a `replace` keeps nothing. */
export type FileUse =
  | { type: "read" | "edit" | "replace" | "remove"; path: string }
  | { type: "move"; path: string; to: string };

/** One call of a tool, as far as its input tells. A relative path starts at the event's directory. */
export interface ToolCall {
  /** The same before and after the call, and different for a call that runs beside it. Some calls have no after. */
  id: string;
  /** What a file tool does, in order. */
  files: FileUse[];
  /** The line that a shell tool runs. */
  command?: string;
  /** Where that line starts, if the call names a directory. */
  directory?: string;
  /** The line runs on after the call has returned. That may be known only then. */
  background?: boolean;
}

/** What a call does. */
export type ToolAction = Omit<ToolCall, "id">;

/** The action of a tool that uses one file, or does nothing for want of a path. */
export function onFile(type: Exclude<FileUse["type"], "move">, path: string | undefined): ToolAction {
  return { files: path === undefined ? [] : [{ type, path }] };
}

/** A call of `tool`. Where the program gives no `id`, calls that do the same share one. */
export function toolCall(id: string | undefined, tool: string, action: ToolAction): ToolCall {
  return { id: id ?? fingerprint(JSON.stringify([tool, action])).toString(36), ...action };
}
