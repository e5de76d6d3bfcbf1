import { formatIdentity } from "../../agents/identity.ts";
import { formatDuration } from "../../platform/duration.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import type { Paint } from "../../platform/style.ts";
import { oneLine, printable } from "../../platform/text.ts";
import { KIND_STYLES, type Message } from "../../threads/message.ts";
import { type Cell, formatTable } from "../table.ts";

/** Messages as lines. A body's further lines are indented, so that none can pass for a message of its own. */
export async function formatLog(paint: Paint, messages: Message[], { threads }: { threads: boolean }): Promise<string> {
  const resources = messages.some((message) => message.resource);
  const bodies = messages.map((message) => printable(bodyOf(message)).split("\n"));
  const rows = messages.map((message, index): Cell[] => [
    { text: formatDateTime(message.at), style: "dim" },
    ...(threads ? [message.thread] : []),
    { text: message.kind, style: KIND_STYLES[message.kind] },
    formatIdentity(message.by),
    ...(resources ? [{ text: message.resource ?? "", style: "bold" } as const] : []),
    oneLine(bodies[index]![0]!),
  ]);
  const lines = (await formatTable(paint, undefined, rows)).split("\n");
  return lines.flatMap((line, index) => [line, ...bodies[index]!.slice(1).map((more) => `    ${more}`.trimEnd())])
    .join("\n");
}

function bodyOf({ kind, body, expiresAt, at }: Message): string {
  if (kind !== "claim") return body;
  const terms = expiresAt === undefined ? "no expiry" : `ttl ${formatDuration(expiresAt - at)}`;
  return body ? `${body} (${terms})` : terms;
}
