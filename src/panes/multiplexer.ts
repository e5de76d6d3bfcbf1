import type { Key } from "../harnesses/keys.ts";
import type { Cursor } from "../harnesses/screen.ts";
import { BusError } from "../platform/errors.ts";
import type { PaneRef } from "./pane.ts";

/** A coding agent that the multiplexer itself recognised in a pane. */
export interface DetectedAgent {
  /** The name of its program, which need not be that of a harness. */
  kind: string;
  name?: string;
  /** `idle`, `working`, `blocked`, `done` or `unknown`. */
  status: string;
  /** Its native session id. */
  session?: string;
  /** The number of its status's last change. All the server's agents share one count, so it tells only order. */
  changes: number;
}

/** What a server says of one pane. Text that it does not know is "". */
export interface PaneInfo {
  /** The pane, with its instance filled in. */
  ref: PaneRef;
  /** The id of its tmux window or herdr workspace. */
  workspace: string;
  /** The name of its tmux or herdr session. */
  session: string;
  /** `session:index window`. */
  where: string;
  /** The name that a person or muxbus gave the pane. */
  label: string;
  cwd: string;
  /** The name of the program in the foreground. */
  command: string;
  /** The pane's first process. */
  pid?: number;
  /** Its program has ended, and the multiplexer keeps the pane on show. */
  dead: boolean;
  /** A person is scrolling in it, so keys would go to the multiplexer. */
  inCopyMode: boolean;
  /** A person has switched its input off, so the multiplexer would drop what is typed. */
  inputOff?: boolean;
  /** The start of the last second in which it or a pane beside it had output, if the multiplexer tells. */
  outputAt?: number;
  /** The height of its screen, where a capture needs that. */
  rows?: number;
  agent?: DetectedAgent;
}

/** A tmux window or a herdr workspace. */
export interface WorkspaceInfo {
  id: string;
  label: string;
  /** A person chose the label; otherwise it follows the program or the directory. */
  named: boolean;
}

/** All that a server holds at one moment. */
export interface Snapshot {
  status: "answered";
  /** What tells this run of the server from an earlier one; "" if the multiplexer has no such thing. */
  instance: string;
  /** A pane whose window is linked into several tmux sessions appears once for each. */
  panes: PaneInfo[];
  workspaces: WorkspaceInfo[];
  /** Where panes can move: each inherited id that was asked about and is not listed, with its pane's instance or "". */
  moved?: ReadonlyMap<string, string>;
}

/** The outcome of asking a server. `stopped` is proof that its panes are gone; `unreachable` proves nothing. */
export type SnapshotResult = Snapshot | { status: "stopped" } | { status: "unreachable"; reason: string };

/** What to capture besides the visible screen's plain text. */
export interface CaptureOptions {
  /** How many lines of history to put before the screen. */
  history?: number;
  /** Join the lines that the terminal wrapped. */
  join?: boolean;
  /** Keep colours and attributes, as SGR escape sequences. */
  styles?: boolean;
}

/** The content of a pane. */
export interface Capture {
  text: string;
  /** Absent if it is hidden, or the multiplexer does not tell. */
  cursor?: Cursor;
  /** What has scrolled off the screen cannot be read, as with a program on the alternate screen. */
  noScrollback?: boolean;
}

/** How to paste. */
export interface PasteOptions {
  /** The program is known to want marks around a paste. A multiplexer that can tell by itself ignores this. */
  bracketed?: boolean;
}

/** A pane to open. It does not take the focus. */
export interface OpenRequest {
  /** The program and its arguments, which no shell interprets. */
  command: string[];
  cwd: string;
  /** Variables to add to its environment. */
  env: Record<string, string>;
  /** Variables whose values it must not inherit. One that it would not have inherited stays unset. */
  unwanted?: string[];
  /** The id of the caller's pane. The new pane opens beside it, or with `window` in its tmux session or workspace. */
  near?: string;
  /** Open it in the window of this name, which is made if there is none. A full window overflows: see tiling.ts. */
  window?: string;
  /** That window is to be a workspace of its own, as in tmux every window is. */
  ownWorkspace?: boolean;
  /** Switch its input off, where the multiplexer can: tmux can, herdr cannot. */
  inputOff?: boolean;
}

/** What ends a call to a server early. */
export interface CallLimits {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/**
 * A client for one server of one multiplexer. Every call has a deadline. All but `snapshot` throw a BusError on failure, with the
 * code `gone` when the pane or workspace is proved not to exist. They take bare ids, so check a stored ref against a
 * snapshot first. `paste` and `press` check nothing: type through typing/typing.ts.
 */
export interface Multiplexer {
  /** How long a pane must be left alone between two senders. */
  readonly senderGapMs?: number;
  /** Asks for everything, and where the panes are whose ids were `inherited` through an environment. Never throws. */
  snapshot(inherited?: string[], limits?: CallLimits): Promise<SnapshotResult>;
  /** Asks what a pane runs, if a snapshot does not tell. */
  foreground?(info: PaneInfo): Promise<Pick<PaneInfo, "command" | "pid">>;
  /** Reads a pane's screen. */
  capture(pane: string, options?: CaptureOptions): Promise<Capture>;
  /** Reads the screens of a snapshot's panes with their styles, by id, in few calls. A closed pane is left out. */
  captureScreens(panes: PaneInfo[]): Promise<Map<string, Capture>>;
  /** Gives text to the pane's program alone, as one paste, without Enter. */
  paste(pane: string, text: string, options?: PasteOptions): Promise<void>;
  /** Gives key presses to the pane's program alone. */
  press(pane: string, keys: Key[]): Promise<void>;
  /** Shows the pane to the person at the terminal. */
  focus(pane: string): Promise<void>;
  /** Starts a command in a new pane. */
  open(request: OpenRequest): Promise<PaneRef>;
  /** Closes one pane, which hangs up on what runs there. */
  closePane(pane: string): Promise<void>;
  /** Closes a workspace with all its panes. */
  closeWorkspace(workspace: string): Promise<void>;
  /** Sets the pane's display name, or clears it. */
  setLabel(pane: string, label: string | undefined): Promise<void>;
}

/** What to do about a pane or workspace that is gone. */
export const GONE_HINT: string = "see what is running with `muxbus list`";

/** The failure of a call on a pane or workspace that is gone, which always means: proved not to exist. */
export function goneError(reason: string): BusError {
  return new BusError("gone", reason, { hint: GONE_HINT });
}

/** The failure of a call on a dead pane. That pane still exists, but scripts know this failure by the same code. */
export function deadPaneError(message: string): BusError {
  return new BusError("gone", message);
}

/** Throws `usage` unless a pane can be opened as asked. A multiplexer would quietly start it in another directory. */
export function requireOpenable({ command, cwd }: OpenRequest): void {
  if (command.length === 0) throw new BusError("usage", "there is no command to start", { hint: "name one after --" });
  try {
    if (Deno.statSync(cwd).isDirectory) return;
  } catch {
    // Reported below.
  }
  throw new BusError("usage", `${cwd} is not a directory`, { hint: "name one that exists" });
}
