import type { Identity } from "../agents/identity/identity.ts";
import type { Agent } from "../agents/registry/agent.ts";
import { storedAgent } from "../agents/registry/records.ts";
import { deathOf } from "../agents/status/liveness.ts";
import { samePane } from "../panes/pane.ts";
import type { Env } from "../platform/env.ts";
import { probeProcess } from "../platform/process/processes.ts";
import type { Reader } from "../store/table.ts";
import type { Hold } from "./lease.ts";
import { hasEnded } from "./while_alive.ts";

/** The holds as they are shown: one that nothing but a release would end is marked if its agent is proved gone. */
export function markGone(reader: Reader, holds: Hold[], env: Env): Promise<Hold[]> {
  return Promise.all(holds.map(async (hold) => await isGone(reader, hold, env) ? { ...hold, gone: true } : hold));
}

async function isGone(reader: Reader, { holder, expiresAt, run, tie, signs }: Hold, env: Env): Promise<boolean> {
  if (expiresAt !== undefined || run || tie) return false;
  const named = await storedAgent(reader, holder.name);
  const agent = named && isRecordOf(holder, named) ? named : undefined;
  const isDead = Boolean(agent && deathOf(agent, undefined, env));
  // An import, or an earlier release, stores no signs.
  if (!signs) return isDead;
  // An agent that was started again in its pane can still release the lease.
  if (agent?.process && !isDead && probeProcess(agent.process, env) === "alive") return false;
  return await hasEnded(reader, signs, env);
}

function isRecordOf({ pane, pid }: Identity, { place, process }: Agent): boolean {
  return pane ? Boolean(place && samePane(pane, place)) : pid === String(process?.pid);
}
