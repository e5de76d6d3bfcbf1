import type { Table } from "../../store/table.ts";
import type { Draft } from "./draft.ts";
import { type Author, caughtUp, type FileRecord, type Sighting } from "./file.ts";

/** Who a hook call is from, as the registry knows it. */
export interface Actor {
  id: string;
  /** Its ids before it was renamed, oldest first. */
  formerIds: string[];
  kind: string;
  session: string | undefined;
}

/** What the file record keeps for each agent. It outlives the agent for as long as a file holds its uncommitted work. */
export interface TrackedAgent {
  /** The key of its changes and sightings. */
  key: number;
  id: string;
  kind: string;
  session?: string;
  /** The oldest and the newest page of its watch list. */
  firstPage: number;
  lastPage: number;
  /** The older page that it looked at last. */
  rotatedTo?: number;
  /** The id of the newest hold on the bus whose files it has considered for watching. */
  lastHold?: number;
  /** How long the reflog of its worktree was when it last looked. */
  reflog?: { path: string; size: number };
  /** Fingerprints of the commands that have been denied their one time. */
  deniedOnce?: number[];
}

/** The agents, by their id in the registry. */
export const TRACKED_AGENTS: Table<[id: string], TrackedAgent> = { name: "file-agent" };

/** The entry of an actor, which follows it through a rename. Another program under the same id is another author. */
export async function trackedAgentFor(draft: Draft, { id, formerIds, kind, session }: Actor): Promise<TrackedAgent> {
  const named = await draft.get(TRACKED_AGENTS, [id]);
  if (named?.kind === kind && named.session === session) return named;
  let found = named?.kind === kind ? named : undefined;
  for (const formerId of formerIds) {
    const former = await draft.get(TRACKED_AGENTS, [formerId]);
    if (former?.kind !== kind || former.session !== session) continue;
    draft.delete(TRACKED_AGENTS, [formerId]);
    found = former;
  }
  // The entry that had this id stays, under one that no agent can have.
  if (named && named.key !== found?.key) saveTrackedAgent(draft, { ...named, id: `${id}\0${named.key}` });
  const agent = { key: draft.serial, firstPage: 0, lastPage: 0, ...found, id, kind, session };
  saveTrackedAgent(draft, agent);
  return agent;
}

/** Stores an agent's entry. */
export function saveTrackedAgent(draft: Draft, agent: TrackedAgent): void {
  draft.set(TRACKED_AGENTS, [agent.id], agent);
}

/** An agent as the author of a change. */
export function asAuthor({ key, id }: TrackedAgent): Author {
  return { key, name: id };
}

/** What an agent knows of a file now, unless it has forgotten the file. */
export function sightingOf(record: FileRecord, agent: TrackedAgent): Sighting | undefined {
  const stored = record.sightings[agent.key];
  return stored && stored.page >= agent.firstPage ? caughtUp(record, agent.key, stored) : undefined;
}
