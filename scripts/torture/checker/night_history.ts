// What a night adds to a history. The driver and the stand-in agents append to one file, and share the machine's clock.

/** The torture workload was left out, so none of its cases is owed. */
export interface HerdOnly {
  type: "herd only";
}

/** A stand-in's program has started. */
export interface Start {
  type: "start";
  agent: string;
  session: string;
  pid: number;
  pane: string;
  /** A shell runs under it, which outlives it. */
  hasShell: boolean;
  at: number;
}

/** A stand-in has taken its last turn of the night. */
export interface Finish {
  type: "finish";
  agent: string;
}

/** Something that is written down when it begins, and again under the same id if its agent lives to see it end. */
export interface Span {
  id: string;
  agent: string;
  start: number;
  end?: number;
}

/** One run of the installed hook command. */
export interface HookRun extends Span {
  type: "event";
  event: string;
  session: string;
  /** The tool call that the event is about. */
  call?: string;
  /** The last words of a turn, which no other turn has. */
  answer?: string;
  /** What it told the model. */
  context?: string;
  /** Why the program could not use its reply. */
  error?: string;
}

/** One run of muxbus, by a stand-in or by the `person` who looks after the herd. */
export interface Errand extends Span {
  type: "errand";
  args: string[];
  code?: number;
  stdout?: string;
  stderr?: string;
}

/** A tool call that the hook has judged between `start` and `end`. With no file, it concerns the whole worktree. */
export interface Call extends Required<Span> {
  type: "call";
  action: "read" | "edit" | "replace" | "discard" | "sweep" | "other";
  file?: string;
  /** The shell line, or the tool's name. */
  command: string;
  denial?: string;
}

/** What a call did to the files, each line of which is a mark. Effects are written in their true order. */
export interface Effect {
  type: "effect";
  agent: string;
  call: string;
  at: number;
  changes: { file: string; added: string[]; removed: string[] }[];
  /** After git has run: the files that differ from HEAD. */
  dirty?: string[];
}

/** What a stand-in's screen offers the keyboard. A `pasted` box holds text that came through the terminal. */
export type Face = "empty" | "pasted" | "draft" | "dialog";

/** A stand-in's screen has changed. */
export interface Shown {
  type: "shown";
  agent: string;
  face: Face;
  busy: boolean;
  at: number;
}

/** A key or a paste that a stand-in has read. The entry before it of type `shown` says where it landed. */
export interface Key {
  type: "key";
  agent: string;
  key: "paste" | "enter" | "other";
  text: string;
  at: number;
}

/** A line that the shell under a stand-in has read. */
export interface ShellLine {
  type: "shell";
  agent: string;
  text: string;
  at: number;
}

/** Agents were killed, suspended, or lost their tmux server. */
export interface Harm {
  type: "harm";
  how: "kill" | "suspend" | "server";
  agents: string[];
  at: number;
}

/** The notify command has run. */
export interface Notice {
  type: "notice";
  kind: string;
  agent: string;
  at: number;
}

/** What was left once the faults had ended and the herd had come to rest. */
export interface Morning {
  type: "morning";
  files: Record<string, string[]>;
  outbox: { seq: number; to: string; state: string }[];
  /** What `muxbus history` lists, and from when on it is complete. */
  report: { from: number; entries: { id: string; kind: string; text: string | null }[] };
}

/** One line that only a night's history has. */
export type NightEntry =
  | HerdOnly
  | Start
  | Finish
  | HookRun
  | Errand
  | Call
  | Effect
  | Shown
  | Key
  | ShellLine
  | Harm
  | Notice
  | Morning;
