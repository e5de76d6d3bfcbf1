import type { Env } from "../platform/env.ts";
import type { ProcessInfo } from "../platform/process/processes.ts";
import type { Multiplexer } from "./multiplexer.ts";
import type { PaneRef, ServerRef } from "./pane.ts";

/** The variables that a multiplexer sets in its panes. */
export interface PaneVariables {
  /** Holds the pane's id. */
  pane: string;
  /** Any one of these shows that a process runs under a server, be it in a pane, a popup or a nested multiplexer. */
  server: readonly string[];
  /** These say where a process is, so a process that works for everybody must not inherit them. */
  personal: readonly string[];
  /** The other variables by which its adapter finds a process's pane. */
  other: readonly string[];
  /** Matches every name that the multiplexer may set. */
  all: RegExp;
}

/** What the installed program of a multiplexer says of itself. */
export type Installation =
  | { status: "missing" }
  | { status: "usable"; version: string }
  | { status: "outdated"; problem: string; remedy: string };

/** All that is known about one multiplexer. Each has a folder here, and a line in the table in adapters.ts. */
export interface MultiplexerAdapter<Name extends string> {
  /** Its program's name, which is stored in every reference to one of its panes. */
  readonly name: Name;
  /** Its own word for a workspace. */
  readonly workspaceWord: string;
  readonly variables: PaneVariables;
  /** Matches exactly the ids of its panes, and those of no other multiplexer. */
  readonly paneIdForm: RegExp;
  /** A pane keeps its id when it moves. If not, the instance alone identifies a pane. */
  readonly keepsIdOnMove: boolean;
  /** It recognises coding agents by itself, and its snapshots say what they are doing. */
  readonly detectsAgents: boolean;
  /** It shows a label as the name of the agent that it has detected in the pane, so each writer's name is passed on. */
  readonly showsAgentNames: boolean;
  /** The label nearest to `name` that it accepts. */
  labelFor(name: string): string;
  /** The server that `env` names, else the default one. The instance is that of its panes, or "" if `env` has none. */
  serverIn(env: Env): Pick<PaneRef, "socket" | "instance">;
  /** With the pane variables of several multiplexers in `env`, the highest rank is the innermost. */
  nestingRank(env: Env): number;
  /** The variables by which a process counts as running in `pane`, in place of those of the pane that `env` is from. */
  variablesFor(pane: PaneRef, workspace: string, env: Env): Record<string, string>;
  /** Whether `process`, the parent of `child` in a chain of ancestors, is the server that runs `pane`. */
  isServerOf(pane: PaneRef, process: ProcessInfo, child: ProcessInfo | undefined): boolean;
  /** The pid of the server that runs `pane`, if the reference tells it. */
  serverPidOf?(pane: PaneRef): number | undefined;
  /** Whether a process with `env` that is in no pane is in a popup, which covers the panes until it ends. */
  inPopup(env: Env): boolean;
  /** Asks the installed program for its version. Undefined if only a server's version counts, which snapshots check. */
  installation(env: Env): Promise<Installation | undefined>;
  /** A client for one of its servers. It runs nothing yet. A server that it has to start gets `newServerEnv`. */
  connect(server: ServerRef, env: Env, newServerEnv: Env): Multiplexer;
}
