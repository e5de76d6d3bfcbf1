import type { AliveCondition } from "../agents/identity/alive_condition.ts";
import { changesAfter } from "../agents/registry/journal.ts";
import { storedAgent } from "../agents/registry/records.ts";
import type { Env } from "../platform/env.ts";
import { probeProcess } from "../platform/process/processes.ts";
import type { Reader } from "../store/table.ts";

const JOURNAL_PAGE = 200;

/** Whether the agent that a condition was made for is proved gone. */
export async function hasEnded(reader: Reader, { processes, record }: AliveCondition, env: Env): Promise<boolean> {
  if (processes.some((process) => probeProcess(process, env) === "dead")) return true;
  if (!record) return false;
  const agent = await storedAgent(reader, record.id);
  if (agent?.reached.some(([state, position]) => state === "ended" && position > record.position)) return true;
  // A record that was removed or swept took its states with it, but its absence alone proves nothing.
  return (!agent || agent.registered > record.position) && await journalShowsEnd(reader, record);
}

async function journalShowsEnd(
  reader: Reader,
  { id, position }: NonNullable<AliveCondition["record"]>,
): Promise<boolean> {
  for (let cursor = position;;) {
    const changes = await changesAfter(reader, cursor, JOURNAL_PAGE);
    if (changes.some((each) => each.type === "changed" && each.agent.id === id && each.agent.state === "ended")) {
      return true;
    }
    if (changes.length < JOURNAL_PAGE) return false;
    cursor = changes.at(-1)!.position;
  }
}
