import type { HistoryEntry, HistoryKind } from "../../agents/history/entry.ts";
import { HISTORY_KEEPS_MS, readHistory, shortText } from "../../agents/history/history.ts";
import { type AgentTotals, totalsOf } from "../../agents/history/totals.ts";
import { listAgents } from "../../agents/registry/records.ts";
import { tryNoticeCrashes } from "../../agents/status/notice_crashes.ts";
import { formatDuration, HOUR, SECOND } from "../../platform/duration.ts";
import { BusError } from "../../platform/errors.ts";
import { MAX_NAME, withinLimit } from "../../platform/limits.ts";
import { formatMoment } from "../../platform/local_time.ts";
import type { Reader } from "../../store/table.ts";
import { openAsks } from "../../threads/asks/asks.ts";
import type { Context } from "../context.ts";

const DEFAULT_SINCE_MS = 12 * HOUR;
const DEFAULT_LIMIT = 100;
const MAX_READ = 10_000;

// When there are too many entries to show, the later of these groups give way, oldest entry first.
const BY_WEIGHT: HistoryKind[][] = [
  ["died", "failed"],
  ["waited", "collided", "resumed"],
  ["started", "finished", "exited", "stopped"],
];

/** Which part of the history to read. */
export interface HistoryInput {
  /** How many milliseconds ago the window begins. The default is 12 hours. */
  since?: number;
  /** How many milliseconds ago it ends. The default is now. */
  until?: number;
  id?: string;
  prefix?: string;
  /** How many entries to give. The default is 100. The totals count the others too. */
  limit?: number;
}

/** What happened in a window. */
export interface HistoryReport {
  /** The window, in epoch milliseconds. It begins later than was asked if it would hold too many entries to read. */
  from: number;
  to: number;
  /** Each agent that has an entry, those that need a person first. */
  agents: AgentTotals[];
  /** Oldest first, and then the waits that go on. */
  entries: HistoryEntry[];
  /** How many entries of the window are not among them. */
  leftOut: number;
  /** Whether the window was shortened because it held too many entries. */
  isCut: boolean;
}

/** Who started, finished, waited, failed, collided, died or came back. It warns of whatever it leaves out. */
export async function agentHistory(context: Context, input: HistoryInput): Promise<HistoryReport> {
  const { id, prefix = "", until = 0, limit = DEFAULT_LIMIT } = input;
  const since = checkedSince(context, input);
  await tryNoticeCrashes(context);
  const { now, read, open } = await context.store.read(async (reader) => {
    const { now } = reader;
    const range = { id, from: now - since, before: until ? now - until : undefined, limit: MAX_READ + 1 };
    return { now, read: await readHistory(reader, range), open: until ? [] : await openWaits(reader, context) };
  });
  const isCut = read.length > MAX_READ;
  const from = isCut ? read[MAX_READ]!.at : now - since;
  const all = [...read.slice(0, MAX_READ).reverse(), ...open]
    .filter((entry) => (id === undefined || entry.id === id) && entry.id.startsWith(prefix));
  const entries = weightiest(all, limit);
  const leftOut = all.length - entries.length;
  if (isCut) {
    const rest = `read on with --until ${Math.floor((now - from) / SECOND)}s${
      id ? "" : ", or name an agent with --id"
    }`;
    context.warn(`one report reads ${MAX_READ} entries, so this one begins at ${formatMoment(from, now)}; ${rest}`);
  }
  if (leftOut > 0) {
    context.warn(`showing ${entries.length} of ${all.length} entries, and counting all; --limit shows more`);
  }
  return { from, to: now - until, agents: totalsOf(all), entries, leftOut, isCut };
}

/** A report as `history --json` shows it: times are epoch seconds, and lengths of time are seconds. */
export function historyJson({ from, to, agents, entries, leftOut, isCut }: HistoryReport): Record<string, unknown> {
  const seconds = (ms: number | undefined): number | null => ms === undefined ? null : ms / SECOND;
  const entryJson = ({ at, id, kind, text, tookMs, failure, resetsAt, isOpen }: HistoryEntry): unknown => ({
    ...{ at: seconds(at), id, kind, text: text ?? null, took: seconds(tookMs) },
    ...{ failure: failure ?? null, resets_at: seconds(resetsAt), open: isOpen ?? false },
  });
  return {
    from: seconds(from),
    to: seconds(to),
    agents: agents.map(({ waitedMs, last, ...counts }) => ({
      ...counts,
      waited: seconds(waitedMs),
      last: entryJson(last),
    })),
    entries: entries.map(entryJson),
    left_out: leftOut,
    cut: isCut,
  };
}

function checkedSince(context: Context, { id, prefix, until = 0, since }: HistoryInput): number {
  if (id !== undefined && prefix !== undefined) throw new BusError("usage", "give --id or --prefix, not both");
  withinLimit("the agent's id", id ?? "", MAX_NAME);
  since ??= until + DEFAULT_SINCE_MS;
  if (until < 0 || since <= until) {
    throw new BusError("usage", "--since and --until leave no time between them", {
      hint: "both count back from now, as in --since 2d --until 1d",
    });
  }
  if (since > HISTORY_KEEPS_MS) context.warn(`the history keeps only ${formatDuration(HISTORY_KEEPS_MS)}`);
  return Math.min(since, HISTORY_KEEPS_MS);
}

/** An entry for each agent that is blocked and each ask that is open, the longest wait first. */
async function openWaits(reader: Reader, { policy }: Context): Promise<HistoryEntry[]> {
  const { now } = reader;
  const blocked = (await listAgents(reader, policy))
    .filter(({ state, dead, stopped }) => state === "blocked" && !dead && !stopped)
    .map(({ id, message, blockedSince, updated }) => ({ id, text: message, began: blockedSince ?? updated }));
  const asks = (await openAsks(reader))
    .map(({ message: { by, body, at } }) => ({ id: by.name, text: `asked: ${body}`, began: at }));
  return [...blocked, ...asks].sort((a, b) => a.began - b.began).map(({ id, text, began }) => (
    { id, kind: "waited", text: shortText(text), tookMs: Math.max(0, now - began), at: now, seq: 0, isOpen: true }
  ));
}

function weightiest(entries: HistoryEntry[], limit: number): HistoryEntry[] {
  const weight = ({ kind, isOpen }: HistoryEntry): number =>
    isOpen ? 0 : BY_WEIGHT.findIndex((kinds) => kinds.includes(kind));
  const kept = new Set(entries.toReversed().sort((a, b) => weight(a) - weight(b)).slice(0, limit));
  return entries.filter((entry) => kept.has(entry));
}
