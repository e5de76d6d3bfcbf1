import { describeHolder } from "../../leases/wording.ts";
import { formatDateTime } from "../../platform/local_time.ts";
import { quotedName } from "../../platform/quoting.ts";
import type { Paint } from "../../platform/style.ts";
import { oneLine, printable } from "../../platform/text.ts";
import { KIND_STYLES, type Message, messageText } from "../../threads/message.ts";
import type { Cli } from "../cli.ts";
import { type Cell, formatTable } from "../table.ts";
import { messageJson } from "../../ops/threads/json.ts";

/** How to print messages. */
export interface LogStyle {
  json: boolean;
  /** More will follow, so JSON comes as one object a line. */
  lines: boolean;
  /** Name each message's thread. */
  threads: boolean;
}

/** Prints messages, or `ifNone` in place of an empty table. */
export async function printMessages(cli: Cli, messages: Message[], style: LogStyle, ifNone?: string): Promise<void> {
  if (style.json && style.lines) messages.forEach((message) => cli.json(messageJson(message), 0));
  else if (style.json) cli.json(messages.map(messageJson));
  else if (messages.length > 0) cli.print(await formatLog(cli.paint, messages, style));
  else if (ifNone && !style.lines) cli.print(ifNone);
}

/** Messages as lines. A body's further lines are indented, so that none can pass for a message of its own. */
async function formatLog(paint: Paint, messages: Message[], { threads }: { threads: boolean }): Promise<string> {
  const resources = messages.some((message) => message.resource);
  const bodies = messages.map((message) => printable(messageText(message)).split("\n"));
  const rows = messages.map((message, index): Cell[] => [
    { text: formatDateTime(message.at), style: "dim" },
    ...(threads ? [message.thread] : []),
    { text: message.kind, style: KIND_STYLES[message.kind] },
    describeHolder(message.by),
    ...(resources ? [{ text: message.resource ? quotedName(message.resource) : "", style: "bold" } as const] : []),
    oneLine(bodies[index]![0]!),
  ]);
  const lines = (await formatTable(paint, undefined, rows)).split("\n");
  return lines.flatMap((line, index) => [line, ...bodies[index]!.slice(1).map((more) => `    ${more}`.trimEnd())])
    .join("\n");
}
