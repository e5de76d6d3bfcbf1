import type { Env } from "../platform/env.ts";
import type { ScreenReader } from "./screen.ts";
import type { Wiring } from "./setup/wiring.ts";

/** A hook's input. Nothing in it has been checked. */
export type Payload = Record<string, unknown>;

/** What happened in a coding agent, in terms that all of them share. */
export type Moment =
  /** A session began: in a new process, or in place of the one before as after `/clear`. */
  | { type: "start"; fresh: boolean }
  /** Its context was compacted. */
  | { type: "compacted" }
  /** A turn began. A prompt that the program made itself is not `typed`. */
  | { type: "prompt"; text: string; typed: boolean }
  /** A tool is about to run. It may be a shell, or hand work to a subagent whose events carry no mark. */
  | { type: "tool"; edits: string[]; shell: boolean; delegates?: boolean }
  /** A tool has run. */
  | { type: "toolDone"; delegates?: boolean }
  /** It works, and there is no more to say. */
  | { type: "busy" }
  | { type: "blocked"; message: string }
  /** A turn ended. If it `canContinue`, a reply can make it go on. An `echo` repeats an end that may be known. */
  | { type: "stop"; message: string; canContinue: boolean; echo?: boolean }
  /** A person cut the turn short. */
  | { type: "interrupt" }
  /** A session ended. With `exit`, its program did too. */
  | { type: "end"; exit?: boolean }
  /** A subagent's session began, whose later events are told apart only by its id. */
  | { type: "child" };

/** One call of a hook. */
export interface HookEvent {
  moment: Moment;
  session?: string;
  cwd?: string;
  /** The id of the turn that runs, from a program that announces a prompt as it is queued and not as it is read. */
  turn?: string;
  /** It comes from a subagent, so it says nothing of the agent's own state. */
  subagent: boolean;
}

/** What a hook can answer. */
export interface Reply {
  /** `context` adds text for the model, `deny` stops a tool, and `continue` gives an ending turn more to do. */
  type: "context" | "deny" | "continue";
  text: string;
}

/** Where and how an edit was asked for. */
export interface EditSite {
  payload: Payload;
  cwd: string;
  env: Env;
}

/** What muxbus knows of one coding agent's program. */
export interface Harness {
  /** Its name in records and flags, which is also that of its command. */
  kind: string;
  /** The command that takes a session up again. */
  resume(session: string): string[];
  /** The command that starts it in a pane, where that is not simply the one given. */
  launch?(command: string[]): string[];
  /** What a pane shows as its command while it runs, besides its own name. */
  launchers?: RegExp;
  /** It takes typing only once it has `reported`, or it reports nothing until a prompt, so only its box is `drawn`. */
  readyWhen?: "reported" | "drawn";
  /** Makes sense of its screen. */
  readScreen: ScreenReader;
  /** What a hook's input means, if anything. */
  parse(payload: Payload): HookEvent | undefined;
  /** The file that an edit of `path` changes, where that may be another than the one named. */
  editedFile?(path: string, site: EditSite): Promise<string>;
  /** The output that gives a reply to that input. */
  format(reply: Reply, payload: Payload): unknown;
  /** Its state when a turn has stopped with no event, if that can happen. */
  silentStop?: { state: "idle" | "done"; message: string };
  /** Its session starts before it has a prompt, and cannot be given context then. */
  deafAtStart?: boolean;
  /** How `muxbus setup` wires it. */
  wiring: Wiring;
}
