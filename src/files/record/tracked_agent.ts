import type { Table } from "../../store/table.ts";
import type { Draft } from "./draft.ts";
import { type Author, caughtUp, type FileRecord, type Sighting } from "./file.ts";

/** Who a hook call is from, as the registry knows it. */
export interface Actor {
  id: string;
  /** It is a new program that nobody named, so whoever had its id before was somebody else. */
  isNewcomer: boolean;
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

/**
 * The entry of an actor: the first of these that is of its kind of program, or else a new one.
 *
 * | The entry                                         | As after                                 |
 * | ------------------------------------------------- | ---------------------------------------- |
 * | has its id and its session                        |                                          |
 * | has another id, and is among `members` under its  | a rename                                 |
 * | has its id, and the actor is no newcomer          | `/clear`, or a restart with a name       |
 * | has its session, and is no live agent's           | resuming a conversation in another pane  |
 */
export async function trackedAgentFor(
  draft: Draft,
  { id, kind, session, isNewcomer }: Actor,
  members: () => Promise<Map<number, { agent: { id: string } }>>,
): Promise<{ me: TrackedAgent; isNewSession: boolean }> {
  const named = await draft.get(TRACKED_AGENTS, [id]);
  if (named?.kind === kind && named.session === session) return { me: named, isNewSession: false };
  const live = await members();
  const entries = (await draft.list(TRACKED_AGENTS)).map(({ value }) => value).filter((each) => each.kind === kind);
  const found = entries.find((each) => each.id !== id && live.get(each.key)?.agent.id === id) ??
    entries.find((each) => each.id === id && !isNewcomer) ??
    entries.find((each) => session !== undefined && each.session === session && !live.has(each.key));
  if (found && found.id !== id) draft.delete(TRACKED_AGENTS, [found.id]);
  // The entry that had this id stays, under one that no agent can have.
  if (named && named.key !== found?.key) saveTrackedAgent(draft, { ...named, id: `${id}\0${named.key}` });
  const me = { key: draft.serial, firstPage: 0, lastPage: 0, ...found, id, kind, session };
  saveTrackedAgent(draft, me);
  return { me, isNewSession: found?.session !== session };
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
