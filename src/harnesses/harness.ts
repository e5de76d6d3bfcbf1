import type { Env } from "../platform/env.ts";
import type { Retry, ScreenReader } from "./screen.ts";
import type { HarnessSetup } from "./setup.ts";
import type { StartFlags } from "./start_flags.ts";
import type { ToolCall } from "./tool_call.ts";

/** A hook's input. Nothing in it has been checked. */
export type Payload = Record<string, unknown>;

/** Why a turn could not go on. */
export interface TurnFailure {
  kind: "error" | "limit";
  /** When the limit lifts, in epoch milliseconds. */
  resetsAt?: number;
}

/** A record's message, with the failure that it tells of. */
export interface Status {
  message: string;
  failure?: TurnFailure;
}

/** How a turn ended. */
export interface TurnEnd extends Status {
  /** The model's last message. */
  answer?: string;
}

/** What happened in a coding agent, in terms that all of them share. */
export type AgentEvent =
  /**
   * A session began: in a new process, or in place of the one before as after `/clear`. A `blank` one is known to
   * remember nothing. A start that is sent `withPrompt` may arrive after that prompt.
   */
  | { type: "start"; fresh: boolean; blank?: boolean; withPrompt?: boolean }
  /** The session moved to a background host, where it continues under a new id. */
  | { type: "moved" }
  /** The session's context was compacted. */
  | { type: "compacted" }
  /**
   * A turn began. A prompt that the program made itself is not `typed`. After a `final` one, the program exits. One that
   * `joins` may have been read in the middle of a turn, which then goes on.
   */
  | { type: "prompt"; text: string; typed: boolean; final?: boolean; joins?: boolean }
  /** A tool is about to run. It may be a shell, or hand work to a subagent whose events carry no mark. */
  | { type: "tool"; call: ToolCall; shell: boolean; delegates?: boolean; question?: string }
  /** A tool has run, or with no `call` a whole batch has. A file tool that `failed` did not do its work. */
  | { type: "toolDone"; call?: ToolCall; failed?: boolean; delegates?: boolean }
  /** A tool has failed, and its result can carry no news. This says nothing of the agent's state. */
  | { type: "toolLost"; call: ToolCall }
  /** The agent is working. It may wait to `retry` a request, or have `finished` a turn that a queued prompt follows. */
  | { type: "busy"; retry?: Status; finished?: TurnEnd }
  /**
   * A dialog opened. A `reminder` repeats an open dialog, without saying which subagent opened it or what it wants.
   * With `asks`, it puts the `question` of the tool before it.
   */
  | { type: "blocked"; message: string; reminder?: boolean; asks?: boolean }
  /**
   * A turn ended. If it `canContinue`, a reply can make it go on. An `echo` repeats an end already reported. If it
   * `exits`, the program now leaves with no further event.
   */
  | { type: "stop"; canContinue: boolean; echo?: boolean; exits?: boolean } & TurnEnd
  /** A person cut the turn short. */
  | { type: "interrupt" }
  /**
   * A session ended. With `exit`, its program did too. `lastTurn` is a failure that has had no event. If it is `awaited`,
   * a program that exits cleanly outlives this hook. If it is `unasked`, no person has told the program to leave.
   */
  | { type: "end"; exit?: boolean; lastTurn?: Status; awaited?: boolean; unasked?: boolean }
  /** A subagent began. With a `parent`, it is a session of its own, whose later events are told apart only by its id. */
  | { type: "child"; parent?: string };

/** What an agent's own event tells of its subagents, by their ids. */
export interface SubagentNews {
  /** This subagent was started in the background. */
  started?: string;
  /** A subagent is about to be started or resumed. Only its own events will give its id. */
  expected?: "new" | "resumed";
  /** These subagents have ended, so their results are due. */
  ended?: string[];
  /** The agent is being given the results of these subagents. */
  read?: string[];
  /** All the subagents that are running now. */
  running?: string[];
}

/** How a subagent's work ended, by its log. */
export interface LoggedEnd {
  /** Epoch milliseconds. */
  at: number;
  outcome: "finished" | "failed" | "interrupted";
}

/** How to follow subagents whose own events tell when they begin and end. */
export interface SubagentTracking {
  /** A subagent's result starts a turn of the agent, if none is running. */
  wakeAgent?: boolean;
  /** Reads an end that has no event. Undefined while the subagent works. */
  endInLog?(log: string): LoggedEnd | undefined;
}

/** A session in a program's background host, where it has no pane and inherits the variables of the host's starter. */
export interface HostedSession {
  /** The host's id for it, which outlasts a change of session. */
  job: string;
  /** The session that it continues, for a while after the move. */
  movedFrom?: string;
  /** It was started ahead of need, and is nobody's until its first prompt. */
  spare: boolean;
  /** The process that runs it. */
  pid: number;
  /** The file in which the program says whether a terminal shows it. */
  status: string;
}

/** How to follow sessions into a program's background host. */
export interface BackgroundHost {
  /** The variables that `sessionOf` reads. */
  variables: string[];
  /** The session that a hook runs for, if that session is hosted. */
  sessionOf(env: Env, session: string | undefined): HostedSession | undefined;
  /** Sets variables for the session's shell commands. It works only as the session starts. */
  exportVariables(env: Env, variables: Record<string, string>): void;
  /** Whether the session is on show in some terminal, by its `status` file. */
  isOnShow(status: string): boolean;
}

/** One call of a hook. */
export interface HookEvent {
  agentEvent: AgentEvent;
  session?: string;
  cwd?: string;
  /** The id of the turn that runs, from a harness that `announcesQueuedPrompts`. */
  turn?: string;
  /** The file where the session logs its work, from a harness that reads it. */
  log?: string;
  /** The subagent that it comes from, and the file where that logs its work. */
  subagent?: { id: string; log?: string };
  subagents?: SubagentNews;
  /** When it happened, in epoch milliseconds, from a harness whose log lags behind its hooks. */
  at?: number;
  /** How the program was started, from one that overwrites its command line with a title. */
  commandLine?: string[];
}

/** What can be learnt about the program that runs a hook. */
export interface HookSite {
  env: Env;
  /** The program's command line, which is looked up on demand. */
  commandLine(): string[];
}

/** What a hook can answer. */
export interface Reply {
  /** `context` adds text for the model, `deny` stops a tool, and `continue` gives an ending turn more to do. */
  type: "context" | "deny" | "continue";
  text: string;
}

/** Where and how a file tool was called. */
export interface CallSite {
  payload: Payload;
  cwd: string;
  env: Env;
}

/** The variables that a coding agent sets for its shell commands. Each list is in order of precedence. */
export interface HarnessVariables {
  /** These hold the program's pid. */
  pid: string[];
  /** That pid names a holder even in a pane, where the pane's id otherwise would. */
  pidOutranksPane?: boolean;
  /** These hold the session's id. Where there is no pid variable, they also tell one holder from another. */
  session: string[];
  /** These are set in every shell command that it runs. */
  marks: string[];
  /** These are set inside its sandbox. */
  sandbox: string[];
  /** No variable tells one copy from another, so a command belongs to the nearest program among its ancestors. */
  byNearestProgram?: boolean;
  /** Every variable that starts with this may describe the session, so the daemon inherits none of them. */
  prefix?: string;
}

/** How a coding agent's input box treats a pasted text. */
export interface InputRules {
  /** Matches a text whose end would keep Enter from submitting it, unless a space follows. */
  takesEnter: RegExp;
  /** Matches the note that stands for a long paste, in a draft with its blanks removed. */
  pasteNote: RegExp;
  /** The texts that end the program, though they are no slash command. */
  exitWords: readonly string[];
  /** How long Enter must wait after a slash command has appeared in the box. */
  commandPauseMs: number;
  /** An Enter too many does harm, so a slow program is given much longer before a second. */
  spareEnterActs: boolean;
}

/** What muxbus knows of one coding agent's program. */
export interface Harness {
  /** Its name in records and flags, which is also that of its command. */
  kind: string;
  /** What its shell commands find in their environment. */
  variables: HarnessVariables;
  /** Where in a tool call's `_meta` it tells an MCP server its session, if no variable does. */
  mcpSessionAt?: string[];
  /** The command that resumes a session. */
  resume(session: string): string[];
  /** Which of the flags that it was started with a resume repeats. */
  flags: StartFlags;
  /** What ends it, typed into its input box. */
  exitCommand: string;
  /** The command that starts it in a pane, where that is not simply the one given. */
  launch?(command: string[]): string[];
  /** What a pane shows as its command while it runs, besides its own name. */
  launchers?: RegExp;
  /** The sign that it takes typing after its start: its hook has `reported`, or its input box is `drawn`. */
  readyWhen?: "reported" | "drawn";
  /** Reads its screen. */
  readScreen: ScreenReader;
  /** Where its input box differs from the usual rules, which are in input_rules.ts. */
  input?: Partial<InputRules>;
  /** What a hook's input means, if anything. At the end of a turn or a session it may read the transcript. */
  parse(payload: Payload): HookEvent | undefined;
  /** An event with what its payload leaves out. */
  complete?(event: HookEvent, site: HookSite): Promise<HookEvent> | HookEvent;
  /** The names by which a rule may know the tool of a hook's input. For an MCP tool, those are every program's. */
  toolNames(payload: Payload): string[];
  /** The file that a file tool means by `path`, where that may be another than the path leads to. */
  namedFile?(path: string, site: CallSite): Promise<string>;
  /** A reply as the JSON that the hook prints. */
  format(reply: Reply, payload: Payload): unknown;
  /** It announces a prompt as that is queued, under the running `turn`'s id, and not as it is read. */
  announcesQueuedPrompts?: boolean;
  /** It reports a turn's end though a queued prompt is about to start the next, which only its screen shows. */
  stopsBeforeQueue?: boolean;
  /**
   * What a person's Esc takes out of the conversation, with the hooks' context in it: a `prompt` that has no answer yet,
   * or the whole `turn`. The second kind also drops a prompt whose request fails.
   */
  takesBack?: "prompt" | "turn";
  /** Its state when a turn has stopped with no event. Undefined if every end of a turn has an event. */
  silentStop: { state: "idle" | "done" } & Status | undefined;
  /** Reads why a turn stopped with no event from the session's `log`. */
  failureInLog?(log: string): Status | undefined;
  /** Reads from the session's `log` a retry that neither an event nor the screen tells of. */
  retryInLog?(log: string, now: number): Retry | undefined;
  /** Whether the session's `log` has the result of a call, as it does of one that failed or was refused with no event. */
  hasResult?(log: string, call: string): boolean;
  /** The variable that gives a command the id of its call, where it may run on after its turn with no event to say so. */
  callVariable?: string;
  /** An event tells when a retry is over, so its screen need not. */
  announcesRetries?: boolean;
  /** It takes context before a tool runs, and not only after. */
  contextBeforeTool?: boolean;
  /** It cannot be given context as a session starts, so the primer comes with the first prompt. */
  noContextAtStart?: boolean;
  /** Absent if only the agent's own events tell of its subagents. */
  subagents?: SubagentTracking;
  /** Absent if it has no background host. */
  backgroundHost?: BackgroundHost;
  /** How `muxbus setup` connects it to the bus. */
  setup: HarnessSetup;
}
