import { DAY, formatDuration } from "../platform/duration.ts";
import { counted } from "../platform/text.ts";
import type { Reader } from "../store/table.ts";
import type { Kind, Message } from "./message.ts";
import { type Position, readMessages } from "./messages.ts";
import { readNewest, type Run } from "./newest.ts";
import { messageCount, type Thread } from "./thread.ts";

/** How far back a read goes: the last `limit` messages, none older than `since` milliseconds. */
export interface Bounds {
  since: number;
  limit: number;
}

/** The window of a plain `thread log`. */
export const DEFAULT_BOUNDS: Bounds = { since: DAY, limit: 50 };

/** The widest window. Reading is paid for out of an agent's context. */
export const CEILING: Bounds = { since: 7 * DAY, limit: 200 };

/** The messages that a read shows, and counts of those it leaves out. */
export interface Window {
  /** Oldest first. */
  messages: Message[];
  /** How many are recent enough, shown or not. */
  recent: number;
  /** How many are too old. */
  older: number;
}

/** The bounds for a request. Zero or less means the default, and more than the ceiling means the ceiling. */
export function clampBounds({ since = 0, limit = 0 }: Partial<Bounds>): { bounds: Bounds; notice?: string } {
  const bounds = {
    since: since > 0 ? Math.min(since, CEILING.since) : DEFAULT_BOUNDS.since,
    limit: limit > 0 ? Math.min(limit, CEILING.limit) : DEFAULT_BOUNDS.limit,
  };
  const over = [
    ...(limit > CEILING.limit ? [`--limit ${limit}`] : []),
    ...(since > CEILING.since ? [`--since ${formatDuration(since)}`] : []),
  ];
  return over.length > 0
    ? { bounds, notice: `clamped ${over.join(" and ")} to the ceiling of ${ceiling()}` }
    : { bounds };
}

/** Reads a window over some kinds of some threads. The counts come from ordinals, so nothing is scanned. */
export async function readWindow(reader: Reader, threads: Thread[], kinds: Kind[], bounds: Bounds): Promise<Window> {
  const from: Position = [reader.now - bounds.since, 0];
  const runs = await Promise.all(
    threads.flatMap((thread) =>
      kinds.filter((kind) => thread.ordinals[kind]).map(async (kind): Promise<Run> => {
        const [first] = await readMessages(reader, thread, kind, { from, limit: 1 });
        return { thread, kind, from, recent: first ? thread.ordinals[kind]! - first.ordinal + 1 : 0 };
      })
    ),
  );
  const recent = runs.reduce((sum, run) => sum + run.recent, 0);
  const all = threads.reduce((sum, thread) => sum + messageCount(thread, kinds), 0);
  return { messages: await readNewest(reader, runs, bounds.limit), recent, older: all - recent };
}

/** The line that says what a window left out, if anything. A cut log must never look complete. */
export function windowNotice(
  { messages, recent, older }: Window,
  bounds: Bounds,
  verb: "showing" | "searched" = "showing",
): string | undefined {
  if (messages.length === recent && older === 0) return undefined;
  const shown = messages.length < recent ? `the last ${messages.length} of ` : "";
  const span = `${counted(recent, "message")} in the last ${formatDuration(bounds.since)}`;
  const rest = older > 0 ? `, and ${older} older than that${shown ? "" : " left out"}` : "";
  return `${verb} ${shown}${span}${rest}; --since/--limit to widen, ceiling is ${ceiling()}`;
}

function ceiling(): string {
  return `${CEILING.limit} messages / ${formatDuration(CEILING.since)}`;
}
