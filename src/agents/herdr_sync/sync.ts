import type { Snapshot, SnapshotResult } from "../../panes/multiplexer.ts";
import { adapterOf } from "../../panes/adapters.ts";
import { enclosingServers, serverKey, type ServerRef } from "../../panes/pane.ts";
import { quickSnapshots, snapshots } from "../../panes/snapshots.ts";
import { MINUTE } from "../../platform/duration.ts";
import { hostName } from "../../platform/host.ts";
import { sleep } from "../../platform/timers.ts";
import { type Table, type Transaction, values } from "../../store/table.ts";
import { isInTurn } from "../registry/agent.ts";
import { Mirror } from "./mirror.ts";
import { findMissedTurns } from "./missed_turn.ts";
import { findPrograms } from "./programs.ts";
import { isAtRest } from "./rules.ts";
import { dropTraces, type Trace, tracesOf } from "./traces.ts";
import { journalEnd } from "../registry/journal.ts";
import { listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";

/** A herdr server whose agents are mirrored. */
interface Followed {
  server: ServerRef;
  /** When the question was put whose answer last changed the registry. */
  askedAt: number;
  /** Since when it has not answered. */
  silentSince?: number;
}

type Context = Pick<Registry, "store" | "env" | "policy">;

const SERVERS: Table<[server: string], Followed> = { name: "herdr" };
const FORGET_AFTER_MS = 10 * MINUTE;
const CONFIRM_MS = 100;

/**
 * Mirrors the agents of the caller's herdr server, and of those that the store knows, into the registry. Returns whether
 * there is a server for a daemon to follow. It runs nothing if there is none, and never throws.
 */
export async function refreshDetected(registry: Context): Promise<boolean> {
  try {
    const known = await followedHere(registry);
    const own = enclosingServers(registry.env).find((each) => adapterOf(each)?.detectsAgents);
    // One that hangs would hold up every command, so it is left to the daemon until it answers again.
    const others = known.filter(({ server, silentSince }) =>
      silentSince === undefined && (!own || serverKey(server) !== serverKey(own))
    );
    const servers = [...(own ? [own] : []), ...others.map(({ server }) => server)];
    const answered = await Promise.all(servers.map((server) => mirror(registry, server, quickSnapshots)));
    return known.length > 0 || answered.includes(true);
  } catch {
    // The command that follows meets the same store, and reports what is wrong with it.
    return false;
  }
}

/** One round of following the herdr servers that the store knows, if any. One that stays silent for long is forgotten. */
export async function followDetected(registry: Context): Promise<boolean> {
  const followed = await followedHere(registry);
  await Promise.all(followed.map(({ server }) => mirror(registry, server, snapshots)));
  return followed.length > 0;
}

async function followedHere({ store, env }: Context): Promise<Followed[]> {
  return (await store.read((reader) => values(reader, SERVERS))).filter(({ server }) => server.host === hostName(env));
}

async function mirror({ store, env, policy }: Context, server: ServerRef, look: typeof snapshots): Promise<boolean> {
  const [traces, agents] = await store.read((reader) =>
    Promise.all([tracesOf(reader, server), listAgents(reader, policy)])
  );
  // With these, herdr is also asked where the panes of the agents that report for themselves have moved.
  const places = agents.filter(({ id, state }) => state !== "ended" || traces.some((trace) => trace.id === id))
    .flatMap(({ place }) => place && serverKey(place) === serverKey(server) ? [place] : []);
  const ask = async (): Promise<[number, SnapshotResult]> => [
    store.now(),
    (await look([server, ...places], env)).server(server),
  ];
  let [askedAt, answer] = await ask();
  if (answer.status === "answered" && endsTurn(answer, traces)) {
    // An agent that exits passes through idle, which is not the end of a turn.
    await sleep(CONFIRM_MS);
    [askedAt, answer] = await ask();
  }
  const evidence = answer.status !== "answered" ? undefined : {
    ...answer,
    programs: await findPrograms(answer, traces, env),
    missedTurns: await findMissedTurns(answer, agents, { env, now: askedAt }),
  };
  await store.transact(async (tx) => {
    const followed = await tx.get(SERVERS, [serverKey(server)]);
    if (!evidence) return followed && await noteSilence(tx, followed);
    // A later answer is in already, unless the clock has been set back.
    if (followed && askedAt < followed.askedAt && followed.askedAt <= tx.now) return;
    const end = journalEnd(tx);
    await new Mirror(tx, policy, server, evidence).apply();
    if (followed && followed.silentSince === undefined && journalEnd(tx) === end) return;
    tx.set(SERVERS, [serverKey(server)], { server, askedAt });
  });
  return answer.status === "answered";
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
