import { describeError } from "../platform/errors.ts";
import { quoted, withoutEndTags } from "../platform/quoting.ts";
import { firstChars } from "../platform/text.ts";
import type { Client } from "./client.ts";
import { describeFailure } from "./failure.ts";
import { collectNews } from "./news.ts";
import type { CallToolResult } from "./sdk.ts";
import type { Member, Session } from "./session.ts";
import type { Tool } from "./tool.ts";

const MAX_NOTES = 20;
const MAX_NOTE_CHARS = 1000;

/** One call of a tool. */
export interface ToolRequest {
  client: Client;
  /** They have not been checked yet. */
  args: Record<string, unknown>;
  /** Aborts when the client cancels the call or leaves. */
  signal: AbortSignal;
}

/**
 * Runs a tool as the session's agent. The result has the tool's lines or its failure, its warnings, then the news.
 * Failures and warnings are quoted whole, since they may hold another agent's words, such as the reason for its claim.
 */
export async function callTool(session: Session, tool: Tool, request: ToolRequest): Promise<CallToolResult> {
  const notes: string[] = [];
  const warn = (text: string, forTool: string = text): void => {
    if (forTool) notes.push(`note: ${quoted(firstChars(forTool, MAX_NOTE_CHARS))}`);
  };
  let member: Member | undefined;
  let [lines, news, isError]: [string[], string[], boolean] = [[], [], false];
  try {
    const { context, ...joined } = await session.join(request.client);
    request.signal.throwIfAborted();
    member = { ...joined, context: { ...context, caller: { ...context.caller, signal: request.signal }, warn } };
    lines = await tool.call(member, request.args);
  } catch (error) {
    [lines, isError] = [[describeFailure(error, tool)], true];
  }
  try {
    if (member && (isError || !tool.takesNews)) news = await collectNews(member);
  } catch (error) {
    // What the tool did stands all the same.
    warn(`your news could not be read, and is still due: ${describeError(error)}`);
  }
  const more = notes.length > MAX_NOTES ? [`note: and ${notes.length - MAX_NOTES} more`] : [];
  const text = [...lines, ...notes.slice(0, MAX_NOTES), ...more, ...news].join("\n");
  return { content: [{ type: "text", text: withoutEndTags(text) }], isError };
}
