import type { Identity } from "../agents/identity/identity.ts";
import type { Placed } from "../agents/identity/record_ids.ts";
import { hasExited } from "../agents/status/liveness.ts";
import { samePane } from "../panes/pane.ts";
import type { Env } from "../platform/env.ts";
import type { Store } from "../store/store.ts";
import type { Hold } from "./lease.ts";
import { sweepLeases } from "./lease_store.ts";
import { endHolds, type Released } from "./release.ts";

// A release makes a few writes, and a commit has room for a thousand.
const BATCH = 100;

/** An agent that has ended, among all the registered ones. */
export interface Leaver {
  agent: Placed;
  agents: Placed[];
}

/** Gives back the bare claims of an agent that has ended. A `thread with` ends with its own command. */
export function releaseClaimsOf(store: Store, leaver: Leaver, env: Env): Promise<Released[]> {
  return releaseBareClaims(store, ({ holder }) => isHolder(leaver, holder, env), env);
}

/** Gives back every bare claim that `matches`, however many there are. */
export async function releaseBareClaims(store: Store, matches: (hold: Hold) => boolean, env: Env): Promise<Released[]> {
  const released: Released[] = [];
  while (true) {
    const batch = await store.transact(async (tx) => {
      const { holds } = await sweepLeases(tx, env);
      const own = holds.filter((hold) => !hold.run && matches(hold));
      return await endHolds(tx, own.slice(0, BATCH), holds);
    });
    released.push(...batch);
    if (batch.length < BATCH) return released;
  }
}

/** A name is enough, since a resumed agent has claims from its earlier pids, unless a running agent shares that name. */
function isHolder({ agent, agents }: Leaver, { name, pid, pane }: Identity, env: Env): boolean {
  const answersTo = ({ id, namesakeOf, formerIds = [] }: Placed): boolean =>
    [id, namesakeOf, ...formerIds].includes(name);
  if (!answersTo(agent)) return false;
  const isShared = agents.some((other) =>
    other.id !== agent.id && answersTo(other) && other.state !== "ended" && !hasExited(other, env)
  );
  return !isShared || pid === String(agent.process?.pid) || Boolean(pane && agent.place && samePane(pane, agent.place));
}
