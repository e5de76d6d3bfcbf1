import type { Snapshot, SnapshotResult } from "../../panes/multiplexer.ts";
import { adapterOf } from "../../panes/adapters.ts";
import { enclosingServers } from "../../panes/current_pane.ts";
import { serverKey, type ServerRef } from "../../panes/pane.ts";
import { quickSnapshots, snapshots } from "../../panes/snapshots.ts";
import { MINUTE } from "../../platform/duration.ts";
import { machineName } from "../../platform/machine/name.ts";
import { sleep } from "../../platform/timers.ts";
import { type Table, type Transaction, values } from "../../store/table.ts";
import { isInTurn } from "../registry/agent.ts";
import { type Evidence, Mirror } from "./mirror.ts";
import { findMissedTurns } from "./missed_turn.ts";
import { findAgentProcesses } from "./processes.ts";
import { isAtRest } from "./rules.ts";
import { dropTraces, type Trace, tracesOf } from "./traces.ts";
import { journalEnd } from "../registry/journal.ts";
import { listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";

/** A server whose agents are mirrored. */
interface Followed {
  server: ServerRef;
  /** When the question was put whose answer last changed the registry. */
  askedAt: number;
  /** Since when it has not answered. */
  silentSince?: number;
}

type SyncContext = Pick<Registry, "store" | "env" | "policy">;

const SERVERS: Table<[server: string], Followed> = { name: "herdr" };
const FORGET_AFTER_MS = 10 * MINUTE;
const CONFIRM_MS = 100;

/**
 * Mirrors the agents that the caller's servers, and those that the store knows, have detected. Returns whether there is
 * a server for a daemon to follow. It runs nothing if there is none, and never throws.
 */
export async function refreshDetected(registry: SyncContext): Promise<boolean> {
  try {
    const known = await followedHere(registry);
    const own = enclosingServers(registry.env).filter((server) => adapterOf(server)?.detectsAgents);
    // A server that hangs would hold up every command, so it is left to the daemon until it answers again.
    const others = known.filter(({ server, silentSince }) =>
      silentSince === undefined && !own.some((each) => serverKey(each) === serverKey(server))
    );
    const servers = [...own, ...others.map(({ server }) => server)];
    const answered = await Promise.all(servers.map((server) => syncServer(registry, server, quickSnapshots)));
    return known.length > 0 || answered.includes(true);
  } catch {
    // The command that follows meets the same store, and reports what is wrong with it.
    return false;
  }
}

/** One round of following the servers that the store knows, if any. One that stays silent for long is forgotten. */
export async function followDetected(registry: SyncContext): Promise<boolean> {
  const followed = await followedHere(registry);
  await Promise.all(followed.map(({ server }) => syncServer(registry, server, snapshots)));
  return followed.length > 0;
}

async function followedHere({ store, env }: SyncContext): Promise<Followed[]> {
  return (await store.read((reader) => values(reader, SERVERS))).filter(({ server }) =>
    server.host === machineName(env)
  );
}

/** Asks one server and stores what it says. Returns whether it answered. */
async function syncServer(registry: SyncContext, server: ServerRef, ask: typeof snapshots): Promise<boolean> {
  const { askedAt, evidence } = await gatherEvidence(registry, server, ask);
  await registry.store.transact(async (tx) => {
    const followed = await tx.get(SERVERS, [serverKey(server)]);
    if (!evidence) return followed && await noteSilence(tx, followed);
    // A later answer is in already, unless the clock has been set back.
    if (followed && askedAt < followed.askedAt && followed.askedAt <= tx.now) return;
    const end = journalEnd(tx);
    await new Mirror(tx, registry.policy, evidence).apply();
    const isUnchanged = followed && followed.silentSince === undefined && journalEnd(tx) === end;
    if (!isUnchanged) tx.set(SERVERS, [serverKey(server)], { server, askedAt });
  });
  return evidence !== undefined;
}

/** All the slow work of a round, which must not run under the writers' lock. No evidence if the server is silent. */
async function gatherEvidence(
  { store, env, policy }: SyncContext,
  server: ServerRef,
  ask: typeof snapshots,
): Promise<{ askedAt: number; evidence?: Evidence }> {
  const [traces, agents] = await store.read((reader) =>
    Promise.all([tracesOf(reader, server), listAgents(reader, policy)])
  );
  // With these, the server is also asked where the panes of the agents that report for themselves have moved.
  const panes = agents.filter(({ id, state }) => state !== "ended" || traces.some((trace) => trace.id === id))
    .flatMap(({ place }) => place && serverKey(place) === serverKey(server) ? [place] : []);
  const askNow = async (): Promise<[number, SnapshotResult]> => [
    store.now(),
    (await ask([server, ...panes], env)).server(server),
  ];
  let [askedAt, snapshot] = await askNow();
  if (snapshot.status === "answered" && endsTurn(snapshot, traces)) {
    // An agent that exits passes through idle, which is not the end of a turn.
    await sleep(CONFIRM_MS);
    [askedAt, snapshot] = await askNow();
  }
  if (snapshot.status !== "answered") return { askedAt };
  const { processes, unidentified } = await findAgentProcesses(snapshot, traces, env);
  // An unidentified agent would pass for a new one and take the place of its own record, so it waits for a later round.
  const listed = snapshot.panes.map((pane) => unidentified.includes(pane) ? { ...pane, agent: undefined } : pane);
  snapshot = { ...snapshot, panes: listed };
  const missedTurns = await findMissedTurns(snapshot, agents, { env, now: askedAt });
  return { askedAt, evidence: { server, snapshot, processes, missedTurns } };
}

function endsTurn({ panes }: Snapshot, traces: Trace[]): boolean {
  return traces.filter(({ status, author }) => isInTurn(status) && author !== "agent").some(({ terminal }) =>
    panes.some(({ ref, agent }) => ref.instance === terminal && isAtRest(agent?.status))
  );
}

async function noteSilence(tx: Transaction, followed: Followed): Promise<void> {
  const { server, silentSince } = followed;
  if (silentSince === undefined) return tx.set(SERVERS, [serverKey(server)], { ...followed, silentSince: tx.now });
  if (tx.now - silentSince < FORGET_AFTER_MS) return;
  tx.delete(SERVERS, [serverKey(server)]);
  await dropTraces(tx, server);
}
