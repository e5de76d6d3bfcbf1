import { byId } from "../registry/id_list.ts";
import type { HistoryEntry } from "./entry.ts";

/** What one agent has done in a stretch of the history. */
export interface AgentTotals {
  id: string;
  /** How many turns it finished without a failure. */
  turns: number;
  /** How often it waited for a person, and for how many milliseconds in all. A wait that goes on counts so far. */
  waits: number;
  waitedMs: number;
  /** How many of its turns ended in an error or at a limit. */
  failures: number;
  collisions: number;
  deaths: number;
  /** Its newest entry. */
  last: HistoryEntry;
}

/** Adds up entries, which are oldest first, by agent. Those that need a person come first, then the rest by id. */
export function totalsOf(entries: HistoryEntry[]): AgentTotals[] {
  const byAgent = new Map<string, AgentTotals>();
  for (const entry of entries) {
    const { id, kind, tookMs = 0 } = entry;
    const totals = byAgent.get(id) ??
      { id, turns: 0, waits: 0, waitedMs: 0, failures: 0, collisions: 0, deaths: 0, last: entry };
    byAgent.set(id, totals);
    totals.last = entry;
    if (kind === "finished") totals.turns++;
    else if (kind === "failed") totals.failures++;
    else if (kind === "collided") totals.collisions++;
    else if (kind === "died") totals.deaths++;
    else if (kind === "waited") [totals.waits, totals.waitedMs] = [totals.waits + 1, totals.waitedMs + tookMs];
  }
  const rank = ({ last, deaths, failures }: AgentTotals): number =>
    last.failure ? 0 : last.isOpen ? 1 : deaths + failures > 0 ? 2 : 3;
  return [...byAgent.values()].sort((a, b) => rank(a) - rank(b) || byId(a, b));
}
