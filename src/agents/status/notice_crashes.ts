import { isAtShell } from "../../panes/shell.ts";
import { quickSnapshots, type Snapshots } from "../../panes/snapshots.ts";
import { agentInPaneOf } from "../../panes/typing/keyboard.ts";
import { machineName } from "../../platform/machine/name.ts";
import { processTable } from "../../platform/process/processes.ts";
import { ifInTime, sleep } from "../../platform/timers.ts";
import { type Agent, positionOf } from "../registry/agent.ts";
import { journalEnd } from "../registry/journal.ts";
import { applyCrash, findAgent, listAgents } from "../registry/records.ts";
import type { Registry } from "../registry/registry.ts";
import { canCrash, hasCrashed, hasCrashedByProcess, START_TAKES_MS, stillRuns } from "./crash.ts";

// A program need not wait for the hook that tells of its exit.
const LAST_HOOK_MS = 500;
const PATIENCE_MS = 3000;
// A crash makes up to nine writes, and stores its record twice. A record may have 32 KiB, and a commit 800 KiB.
const PER_COMMIT = 8;

type Bus = Pick<Registry, "store" | "env" | "policy">;

/** Records a crash for each of `agents` that is proved to have had one. It asks no multiplexer about one that runs. */
export async function noticeCrashes(bus: Bus, agents: Agent[]): Promise<void> {
  const changed = await recordCrashes(bus, agents);
  // A dead program's last hook may change its record meanwhile, and `resume` leaves no time for a later look.
  if (changed.length > 0) await recordCrashes(bus, changed);
}

/** Returns the new records of those that had crashed but have changed since, for which it records nothing. */
async function recordCrashes({ store, env, policy }: Bus, agents: Agent[]): Promise<Agent[]> {
  const suspects = agents.filter((agent) => canCrash(agent) && !stillRuns(agent, env));
  const unclear = suspects.filter((agent) => !hasCrashedByProcess(agent, env));
  const seen = await quickSnapshots(unclear.flatMap(({ place }) => place ?? []), env);
  const crashed = suspects.filter((agent) =>
    hasCrashed(agent, seen, env) || hasFailedToResume(agent, seen, store.now())
  );
  if (crashed.some(({ hooked }) => hooked)) await sleep(LAST_HOOK_MS);
  const changed = new Map<string, Agent>();
  for (let first = 0; first < crashed.length; first += PER_COMMIT) {
    await store.transact(async (tx) => {
      for (const agent of crashed.slice(first, first + PER_COMMIT)) {
        const fresh = await findAgent(tx, agent.id, policy);
        if (!fresh || !canCrash(fresh)) continue;
        if (positionOf(fresh) === positionOf(agent)) await applyCrash(tx, fresh);
        else changed.set(fresh.id, fresh);
      }
    });
  }
  return [...changed.values()];
}

/** Whether a program that `resume` typed at a shell has left again before any report. No process of it is on record. */
export function hasFailedToResume(agent: Agent, seen: Pick<Snapshots, "pane">, now: number): boolean {
  const { state, agent: kind, hooked, session, place, process, updated } = agent;
  if (state !== "unknown" || !kind || !(hooked || session) || process || now - updated < START_TAKES_MS) return false;
  const pane = place && seen.pane(place);
  return pane?.status === "present" && isAtShell(pane.info) && !agentInPaneOf(processTable(), pane.info.pid, kind);
}

/** {@link noticeCrashes} for the agents with these ids, or for all. */
export async function noticeCrashesOf(bus: Bus, ids?: string[]): Promise<void> {
  const agents = await bus.store.read<(Agent | undefined)[]>(async (reader) =>
    ids ? await Promise.all(ids.map((id) => findAgent(reader, id, bus.policy))) : listAgents(reader, bus.policy)
  );
  await noticeCrashes(bus, agents.filter((agent) => agent !== undefined));
}

/** {@link noticeCrashesOf} for a command that only reads, and so must also work on a locked or read-only store. */
export async function tryNoticeCrashes(bus: Bus, ids?: string[]): Promise<void> {
  await ifInTime((late) => noticeCrashesOf({ ...bus, store: bus.store.withSignal(late) }, ids), PATIENCE_MS);
}

/** Notices the crashes on this machine while nobody is looking. */
export class CrashCheck {
  readonly #bus: Bus;
  #watched: Agent[] = [];
  #readAt = -1;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Looks at each agent that could crash. Returns whether there is any. */
  async round(): Promise<boolean> {
    const { store, env, policy } = this.#bus;
    await store.read(async (reader) => {
      if (journalEnd(reader) === this.#readAt) return;
      const agents = await listAgents(reader, policy);
      this.#watched = agents.filter((agent) =>
        canCrash(agent) && (!agent.place || agent.place.host === machineName(env))
      );
      this.#readAt = journalEnd(reader);
    });
    await noticeCrashes(this.#bus, this.#watched);
    return this.#watched.length > 0;
  }
}
