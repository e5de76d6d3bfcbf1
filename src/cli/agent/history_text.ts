import type { HistoryEntry } from "../../agents/history/entry.ts";
import type { AgentTotals } from "../../agents/history/totals.ts";
import { entryLabel } from "../../agents/history/wording.ts";
import { FAILURE_STYLE } from "../../agents/status/state_style.ts";
import type { HistoryReport } from "../../ops/agents/history.ts";
import { formatDuration } from "../../platform/duration.ts";
import { formatClock, formatDay, formatMoment } from "../../platform/local_time.ts";
import type { Paint, Style } from "../../platform/style.ts";
import { counted, firstChars } from "../../platform/text.ts";
import { type Cell, formatTable } from "../table.ts";

const HEADER = ["AGENT", "TURNS", "WAITED", "FAILED", "COLLIDED", "DIED", "LAST"];
const MAX_TEXT = 100;
const MAX_AGENTS = 200;

/** A report for a person. The totals come last, since the end of a long output is what stays on the screen. */
export async function formatHistory(paint: Paint, report: HistoryReport, now: number): Promise<string> {
  const { from, to, agents, entries } = report;
  const window = `from ${formatMoment(from, now)} to ${formatMoment(to, now)}`;
  if (agents.length === 0) return `nothing happened ${window}`;
  const table = await formatTable(paint, HEADER, agents.slice(0, MAX_AGENTS).map((each) => totalsRow(each, now)));
  const more = agents.length > MAX_AGENTS ? `\nand ${agents.length - MAX_AGENTS} more, which --json lists` : "";
  const sum = `${counted(agents.length, "agent")} ${window}${formatSum(paint, agents)}`;
  return [await formatEntries(paint, entries), table + more, sum].filter(Boolean).join("\n\n");
}

async function formatEntries(paint: Paint, entries: HistoryEntry[]): Promise<string> {
  const rows = entries.map((entry): Cell[] => {
    const text = entry.text ?? "";
    const short = firstChars(text, MAX_TEXT);
    const time = entry.isOpen ? "now" : formatClock(entry.at);
    return [{ text: time, style: "dim" }, entry.id, entryLabel(entry), short === text ? text : `${short}…`];
  });
  const lines = (await formatTable(paint, undefined, rows)).split("\n");
  const days = entries.map(({ at }) => formatDay(at));
  return days.map((day, row) => `${day === days[row - 1] ? "" : `${paint("bold", day)}\n`}${lines[row]}`).join("\n");
}

function totalsRow(
  { id, turns, waits, waitedMs, failures, collisions, deaths, last }: AgentTotals,
  now: number,
): Cell[] {
  const count = (value: number, style?: Style): Cell =>
    value > 0 ? { text: String(value), style } : { text: "-", style: "dim" };
  const { text, style } = entryLabel(last.isOpen ? last : { ...last, tookMs: undefined });
  return [
    id,
    count(turns),
    waits > 0 ? `${formatDuration(waitedMs)}${waits > 1 ? ` (${waits})` : ""}` : count(0),
    count(failures, "red"),
    count(collisions, "magenta"),
    count(deaths, "red"),
    { text: last.isOpen ? text : `${formatMoment(last.at, now)} ${text}`, style },
  ];
}

function formatSum(paint: Paint, agents: AgentTotals[]): string {
  const part = (field: Exclude<keyof AgentTotals, "id" | "last">, words: (sum: number) => string): string[] => {
    const sum = agents.reduce((total, each) => total + each[field], 0);
    return sum > 0 ? [words(sum)] : [];
  };
  const parts = [
    ...part("deaths", (sum) => paint(FAILURE_STYLE, counted(sum, "death"))),
    ...part("failures", (sum) => paint(FAILURE_STYLE, counted(sum, "failure"))),
    ...part("collisions", (sum) => counted(sum, "collision")),
    ...part("waitedMs", (sum) => `${formatDuration(sum)} spent waiting for a person`),
    ...part("turns", (sum) => `${counted(sum, "turn")} finished`),
  ];
  return parts.length > 0 ? `: ${parts.join(", ")}` : "";
}
