import type { WorkspaceRef } from "../../panes/workspace.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { Ending, Subagent } from "./subagents.ts";

/** Where an agent's session runs once it is in its program's background host. */
export interface Hosting {
  /** The host's id for it. */
  job: string;
  /** The process that runs it. The record's own is the one that shows it in its pane, for as long as that runs. */
  process?: ProcessRef;
  /** The file that tells whether a terminal shows it. */
  status: string;
  /** Its session before the move, which ends when the program in its pane does. */
  from?: string;
  /** The pid by which it held leases before the move, and still does. */
  holderPid?: string;
}

/** What an agent's hooks must remember from one call to the next. It is kept in the agent's record. */
export interface SessionMemory {
  /** Its earlier sessions, whose late events no longer count. */
  retired: string[];
  /** The sessions of programs that it started, and of its subagents. */
  guests: string[];
  /** Sessions elsewhere that inherited its pane's variables. */
  strangers: string[];
  /** The pid of the program that runs its hooks, if that is not seen to be in its pane; 0 if it has none. */
  host?: number;
  /** The digest of its last typed prompt, to show again after a dialog. */
  task?: string;
  /** A shell tool is running, from which another agent's program may be started. */
  inShell?: boolean;
  /** How many subagents run whose events look like its own. */
  delegations?: number;
  /** Its subagents that can be told apart. */
  subagents?: Subagent[];
  /** Whose dialogs are open, while it is `blocked`: the ids of subagents, and "" for its own. */
  askers?: string[];
  /** Its own turn has ended like this, though its work has not. */
  ending?: Ending;
  hosting?: Hosting;
  /** Its turn was made to go on, so a prompt that follows is not a new turn. */
  continued?: boolean;
  /** The turn that runs, which has no id until its first event, and whether a prompt waits behind it. */
  running?: { turn?: string; queued: boolean };
  /** This session has had its primer. */
  primed?: boolean;
  /** The workspace whose thread it listens to. */
  workspace?: WorkspaceRef;
  /** When its pane was last seen to be in that workspace. */
  workspaceSeenAt?: number;
  /** How many events the bus had when it last listened. While that stands, nothing needs to be read. */
  eventCount?: number;
  /** The ordinal of the last event that it was told of, by thread generation. */
  heard?: Record<string, number>;
  /** The events before that one which it has yet to hear, because an import put later ones behind them. */
  owed?: Record<string, [at: number, seq: number][]>;
}

/** How many of a thread's unheard events a hook considers. It only counts the older ones. */
export const MAX_EVENTS: number = 40;

// A subagent that is forgotten while it runs would pass for a new conversation.
const REMEMBERED = 24;

/** The memory of an agent whose hooks have not run yet. */
export function blankMemory(): SessionMemory {
  return { retired: [], guests: [], strangers: [] };
}

/** `sessions` with one more, and without the oldest if there are too many. */
export function remember(sessions: string[], session: string | null | undefined): string[] {
  return session ? [...sessions.filter((known) => known !== session), session].slice(-REMEMBERED) : sessions;
}
