import { join } from "node:path";
import type { PaneRef } from "../../src/panes/pane.ts";
import { machineName } from "../../src/platform/machine/name.ts";
import type { Scene } from "../panes/fake_agent.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { type Sandbox, type Terminals, type Tmux, writeExecutable } from "../support/e2e.ts";
import type { Exit } from "./wire.ts";

/** How calls go wrong: they hang, lose the connection, print nonsense, or are refused with any other code. */
export type Fault = "hang" | "lost" | "garbled" | (string & Record<never, never>);

/** A status that an agent can be given. herdr itself makes `done` of an `idle` that ends a turn in a hidden tab. */
export type Status = "idle" | "working" | "blocked" | "unknown";

/** An agent for herdr to list: an idle Claude Code unless given. */
export interface AgentSpec {
  kind?: string;
  status?: Status;
  name?: string;
  session?: string;
}

/** Where a new pane goes. It gets a tab of its own, and only the very first pane's tab is on show. */
export interface Spot {
  /** The label of its workspace, which is made if there is none; "shop" unless given. */
  workspace?: string;
  cwd?: string;
  label?: string;
}

/** A pane. Its ids follow it when it moves or the server is replaced. */
export interface Pane {
  id: string;
  terminal: string;
  workspace: string;
  tab: string;
  cwd: string;
  /** What `terminals` calls it. */
  screen: string;
}

/** The part of `api snapshot` that tests read. */
export interface State {
  workspaces: { workspace_id: string; label: string }[];
  tabs: { tab_id: string; label: string }[];
  panes: { pane_id: string; focused: boolean; scroll: { offset_from_bottom: number } }[];
  agents: { pane_id: string; agent?: string; name?: string; agent_status: string }[];
}

/** The shell of a new pane. */
export const SHELL = "bash --noprofile --norc";

const GLOBAL_FLAG = /^(--handoff$|--(session|remote|remote-keybindings)($|=))/;

/**
 * One herdr server, real or not, which starts with no workspace. The sandbox's `herdr` program hands each call to
 * `command`, where it is recorded and can be made to fail.
 */
export abstract class HerdrServer {
  readonly socket: string;
  /** The words of every call so far. */
  readonly calls: string[][] = [];
  /** When each call that types was made. */
  readonly writes: { at: number; args: string[] }[] = [];
  /** The calls that muxbus must not make. */
  readonly violations: string[] = [];
  /** Applies to every call, or is asked for each. */
  fault: Fault | ((args: string[]) => Fault | undefined) | undefined;
  /** Reads and feeds the panes' terminals without muxbus, by their `screen`. */
  abstract readonly terminals: Terminals;
  #ended = Promise.withResolvers<void>();

  constructor(readonly bus: Sandbox, readonly tmux: Tmux) {
    this.socket = join(bus.root, "herdr.sock");
  }

  /** Starts the server. */
  abstract open(): Promise<void>;
  /** Ends it, with its panes. */
  abstract stop(): Promise<void>;
  /** Stops it and starts it again: surviving panes get new shells, and the ids of closed workspaces come back. */
  abstract restart(): Promise<void>;
  /** Replaces the server under its running panes, which get new terminal ids and lose the ids from before a move. */
  abstract handOff(): Promise<void>;
  abstract state(): State;
  /** The pane with an id. */
  abstract pane(id: string): Pane;
  /** Adds a pane for a test that neither reads nor types. */
  abstract bare(agent?: AgentSpec, spot?: Spot): Pane;
  /** Opens a pane that runs a shell, or another program. */
  abstract shell(spot?: Spot, program?: string): Promise<Pane>;
  /** Has herdr list an agent in a pane. */
  abstract detect(pane: Pane, agent?: AgentSpec): void;
  /** Has herdr list it no more. */
  abstract forget(pane: Pane): void;
  /** Takes an agent through each status in turn. */
  abstract setStatus(pane: Pane, ...statuses: Status[]): void;
  /** Gives herdr an agent's session, as its own integration does. The status cannot be set after that. */
  abstract setSession(pane: Pane, session: string): void;
  abstract rename(pane: Pane, name: string | undefined): void;
  /** Moves a pane to a new tab in the workspace with this label. */
  abstract move(pane: Pane, workspace: string): void;
  /** Scrolls to the start of a pane's history, as a person would. */
  abstract scrollBack(pane: Pane): Promise<void>;
  abstract closePane(pane: Pane): void;
  abstract renameWorkspace(id: string, label: string): void;
  abstract closeWorkspace(id: string): void;
  /** Answers a call that has no fault. Exit status 2 says that the call is wrong. */
  protected abstract answer(args: string[]): Promise<Exit>;

  /** The variables that a process gets in a pane. They stay as they are when the pane moves. */
  envOf({ id, workspace, tab }: Pane): Record<string, string> {
    return {
      HERDR_ENV: "1",
      HERDR_SOCKET_PATH: this.socket,
      HERDR_BIN_PATH: join(this.bus.bin, "herdr"),
      HERDR_WORKSPACE_ID: workspace,
      HERDR_TAB_ID: tab,
      HERDR_PANE_ID: id,
    };
  }

  /** A pane as muxbus would store it now. */
  ref(pane: Pane): PaneRef {
    return { host: machineName(this.bus.env), mux: "herdr", socket: this.socket, instance: pane.terminal, id: pane.id };
  }

  /** What herdr says of the agent in a pane, if it lists one. */
  agentIn(pane: Pane): State["agents"][number] | undefined {
    return this.state().agents.find(({ pane_id }) => pane_id === pane.id);
  }

  /** A fake Claude Code, for a test that starts it in one of this server's panes. */
  fakeAgent(scene?: Scene): FakeAgent {
    return new FakeAgent(this.bus, this.terminals, scene).posingAs("claude");
  }

  /** Opens a pane with a fake agent, which herdr lists. */
  async start(agent: AgentSpec & Spot & { scene?: Scene } = {}): Promise<Pane & { fake: FakeAgent }> {
    const fake = this.fakeAgent(agent.scene);
    const pane = await this.shell(agent, fake.line);
    await fake.attach(pane.screen);
    await this.recognise(pane, agent);
    return Object.assign(pane, { fake });
  }

  /** Like `detect`, for a pane that runs a fake agent. */
  recognise(pane: Pane, agent?: AgentSpec): Promise<void> {
    return Promise.resolve(this.detect(pane, agent));
  }

  /** Takes one call of the sandbox's `herdr`. */
  async command(socket: string, args: string[]): Promise<Exit> {
    this.calls.push(args);
    const fault = typeof this.fault === "function" ? this.fault(args) : this.fault;
    if (fault === "hang") await this.#ended.promise;
    if (fault === "lost" || fault === "hang") return [1, "Error: the connection was closed\n"];
    if (fault === "garbled") return [0, '{"id":"cli","result":{"type":"session_snapshot","snapshot":{}}}\n'];
    if (fault) return refusal(fault);
    const isAstray = socket !== this.socket || args.some((word) => GLOBAL_FLAG.test(word));
    if (/^(send-|run$)/.test(args[1] ?? "")) this.writes.push({ at: performance.now(), args });
    const exit: Exit = isAstray ? [2, "the call is aimed at another server\n"] : await this.answer(args);
    if (exit[0] === 2) this.violations.push(`${args.join(" ").slice(0, 200)}: ${exit[1]}`);
    return exit;
  }

  /** Lets the calls that hang fail. */
  release(): void {
    this.#ended.resolve();
    this.#ended = Promise.withResolvers();
  }
}

/** Installs a program that a real herdr takes for an agent by its name. It shows how it was started, and waits. */
export function installIdleProgram(bus: Sandbox, name: string): Promise<void> {
  return writeExecutable(join(bus.bin, name), '#!/bin/sh\necho "$MUXBUS_ID got $*"\nwhile read -r _; do :; done\n');
}

/** How herdr's program ends when the server refuses a call. */
export function refusal(code: string): Exit {
  return [1, `${JSON.stringify({ id: "cli", error: { code, message: code.replaceAll("_", " ") } })}\n`];
}
