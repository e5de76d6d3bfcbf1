import type { WorkspaceRef } from "../../panes/workspace.ts";
import type { ProcessRef } from "../../platform/process/processes.ts";
import type { OpenTurn } from "../answers/open_turn.ts";
import type { Ending, Subagent } from "./subagents.ts";

/** A session that its program has moved into a background server of its own, on the same machine. */
export interface BackgroundSession {
  /** The server's id for the session. */
  job: string;
  /** The process that runs the session. The record's `process` stays the one in the pane, for as long as that runs. */
  process?: ProcessRef;
  /** The path of the file that tells whether a terminal shows the session. */
  status: string;
  /** The session's id before the move. That session ends when the program in the pane does. */
  from?: string;
  /** The pid by which the agent held leases before the move, and still does. */
  holderPid?: string;
}

/** What one hook call told an agent, while its program may still take that back. */
export interface ProvisionalNews {
  text: string;
  /** The ends of the turn that would leave it in the conversation, as things stand. */
  outlasts?: "failure" | "anything";
}

/** What an agent's hooks must remember from one call to the next. It is kept in the agent's record. */
export interface SessionMemory {
  /** Its earlier sessions, whose late events no longer count. */
  retired: string[];
  /** Its child sessions: those of the programs that it started, and of its subagents. */
  guests: string[];
  /** Unrelated sessions: they run elsewhere, and only inherited its pane's variables. */
  strangers: string[];
  /** A pid, not a machine: that of the program which runs its hooks, if it is not seen in its pane; 0 for none. */
  host?: number;
  /** The program that runs its hooks, by which its MCP server finds it even if the record has no `process`. */
  runner?: ProcessRef;
  /** The digest of its last typed prompt, to show again after a dialog. */
  task?: string;
  /** What its last tool asks the person, for a dialog whose own event does not say. */
  question?: string;
  /** A shell tool is running, from which another agent's program may be started. */
  inShell?: boolean;
  /** How many subagents run whose events look like its own. */
  delegations?: number;
  /** Its subagents that can be told apart. */
  subagents?: Subagent[];
  /** Whose dialogs are open, while it is `blocked`: the ids of subagents, and "" for its own. */
  askers?: string[];
  /** The state in which its own turn ended, which it takes once its subagents and other hooks have finished. */
  ending?: Ending;
  /** Set while its session runs in its program's background server. It says nothing about machines. */
  hosting?: BackgroundSession;
  /** A hook made its turn go on, so a prompt that follows is not a new turn. */
  continued?: boolean;
  /** The turn that runs, which has no id until its first event, and whether a prompt waits behind it. */
  running?: { turn?: string; queued: boolean };
  /** The turn whose end is not on record yet. */
  openTurn?: OpenTurn;
  /** Its program runs this one turn and exits, so an exit before the turn's end is a failure. */
  finalTurn?: boolean;
  /** Its message tells of a request that it is trying again, and gives way to its task once it gets on. */
  retrying?: boolean;
  /** The file in which its program logs the session, where that alone tells of a failure or a retry. */
  log?: string;
  /** What its next prompt repeats if the running turn is cut short, oldest first. */
  provisional?: ProvisionalNews[];
  /** This session has had its primer. */
  primed?: boolean;
  /** The workspace whose thread's news it gets. */
  workspace?: WorkspaceRef;
  /** When its pane was last seen to be in that workspace. */
  workspaceSeenAt?: number;
  /** How many events the bus had when it was last told the news. While that count stands, there is none. */
  eventCount?: number;
  /** It has moved to another workspace, and has not been told the facts that stand there. */
  hasMoved?: boolean;
  /** All that it believes stands for as long as `beliefChanges` stays at `changes`, and at most `until` then. */
  checked?: { changes: number; until?: number };
  /** The ordinal of the last event that it was told of, by thread generation. */
  heard?: Record<string, number>;
  /** The events before that one which it has yet to be told, because an import put later ones behind them. */
  owed?: Record<string, [at: number, seq: number][]>;
}

/** How many of a thread's new events a hook considers. It only counts the older ones. */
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
