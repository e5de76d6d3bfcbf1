// A stand-in for herdr 0.8.2, written from its source and schema. Its terminals are the panes of a private tmux server,
// but it detects nothing: a test says which agent is where, and in which status.
import assert from "node:assert/strict";
import { join } from "node:path";
import type { PaneRef } from "../../src/panes/pane.ts";
import { hostName } from "../../src/platform/host.ts";
import type { Scene } from "../panes/fake_agent.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { e2e, type Sandbox, type Tmux } from "../support/e2e.ts";
import { COMMANDS, METHODS } from "./commands.ts";
import { type Detected, Model, type Pane, refuse, Refused } from "./model.ts";
import { type Exit, openWire } from "./wire.ts";

/** How calls go wrong: they hang, lose the connection, print nonsense, or are refused with any other code. */
export type Fault = "hang" | "lost" | "garbled" | (string & Record<never, never>);

/** Where a new pane goes. The first tab of `w1` unless given. */
export interface Spot {
  workspace?: string;
  tab?: string;
  cwd?: string;
  label?: string;
}

const GLOBAL_FLAG = /^(--handoff$|--(session|remote|remote-keybindings)($|=))/;

/** One herdr server. It starts with the empty workspace `w1`, labelled "shop". */
export class StandIn extends Model {
  readonly socket: string;
  /** The words of every call so far. */
  readonly calls: string[][] = [];
  /** When each write reached a pane. */
  readonly writes: { at: number; bytes: string }[] = [];
  /** The calls that muxbus must not make. */
  readonly violations: string[] = [];
  /** Applies to every call, or is asked for each. */
  fault: Fault | ((args: string[]) => Fault | undefined) | undefined;
  #ended = Promise.withResolvers<void>();

  constructor(readonly bus: Sandbox, readonly tmux: Tmux) {
    super();
    this.socket = join(bus.root, "herdr.sock");
    this.addWorkspace("shop");
  }

  /** The variables that a process gets in a pane. They stay as they are when the pane moves. */
  envOf({ id, workspace, tab }: Pick<Pane, "id" | "workspace" | "tab">): Record<string, string> {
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
    return { host: hostName(this.bus.env), mux: "herdr", socket: this.socket, instance: pane.terminal, id: pane.id };
  }

  /** Adds a pane with no terminal behind it, for a test that neither reads nor types. */
  bare(agent?: Partial<Detected>, { workspace = "w1", tab = `${workspace}:t1`, cwd, label }: Spot = {}): Pane {
    const pane: Pane = { ...this.place(tab), former: [], terminal: this.newTerminal(), screen: "", cwd: "", label };
    this.panes.push(Object.assign(pane, { cwd: cwd ?? this.bus.cwd }));
    if (agent) this.detect(pane, agent);
    return pane;
  }

  /** Says that herdr has recognised an agent in a pane. */
  detect(pane: Pane, agent: Partial<Detected> = {}): void {
    pane.agent = { kind: "claude", status: "idle", seq: 1, ...agent };
  }

  /** Opens a pane that runs a shell, or another program. */
  async shell(spot: Spot = {}, program = "bash --noprofile --norc"): Promise<Pane> {
    const pane = this.bare(undefined, spot);
    const line = `exec env -u TMUX -u TMUX_PANE TERM=xterm-256color PS1='$ ' HISTFILE= ${program}`;
    pane.screen = await this.tmux.newWindow(line, { cwd: pane.cwd, env: this.envOf(pane) });
    return pane;
  }

  /** Opens a pane with a fake agent, which herdr detects. */
  async start(agent: Partial<Detected> & Spot & { scene?: Scene } = {}): Promise<Pane & { fake: FakeAgent }> {
    const fake = new FakeAgent(this.bus, this.tmux, agent.scene);
    const pane = await this.shell(agent, fake.line);
    await fake.attach(pane.screen);
    this.detect(pane, agent);
    return Object.assign(pane, { fake });
  }

  /** Gives bytes to a pane's program as they are. */
  async write(pane: Pane, bytes: string): Promise<string> {
    this.writes.push({ at: performance.now(), bytes });
    const name = `herdr${this.writes.length}`;
    const file = join(this.bus.root, name);
    Deno.writeTextFileSync(file, bytes);
    await this.tmux.run("load-buffer", "-b", name, file, ";", "paste-buffer", "-dr", "-b", name, "-t", pane.screen);
    return "";
  }

  async command(socket: string, args: string[]): Promise<Exit> {
    this.calls.push(args);
    const fault = typeof this.fault === "function" ? this.fault(args) : this.fault;
    if (fault === "hang") await this.#ended.promise;
    if (fault === "lost" || fault === "hang") return [1, "Error: the connection was closed\n"];
    if (fault === "garbled") return [0, '{"id":"cli","result":{"type":"session_snapshot","snapshot":{}}}\n'];
    return await this.#answer(args.join(" "), () => {
      assert.equal(socket, this.socket, "the call is not aimed at the pane's own server");
      assert.ok(!args.some((word) => GLOBAL_FLAG.test(word)), "herdr would take a word for a global flag");
      const command = COMMANDS[args.slice(0, 2).join(" ")];
      assert.ok(command, "not a command that muxbus may use");
      return fault ? refuse(fault) : command(this, args.slice(2));
    });
  }

  async request(line: string): Promise<string> {
    const [, reply] = await this.#answer(line, () => {
      const { id, method, params } = JSON.parse(line);
      assert.ok(typeof id === "string" && METHODS[method], "not a request that muxbus may make");
      return METHODS[method]!(this, params);
    });
    return reply;
  }

  /** Lets the calls that hang fail. */
  release(): void {
    this.#ended.resolve();
    this.#ended = Promise.withResolvers();
  }

  async #answer(call: string, work: () => object | string | Promise<object | string>): Promise<Exit> {
    try {
      const result = await work();
      return [0, typeof result === "string" ? result : `${JSON.stringify({ id: "cli", result })}\n`];
    } catch (error) {
      if (error instanceof Refused) {
        const refusal = { code: error.message, message: error.message.replaceAll("_", " ") };
        return [1, `${JSON.stringify({ id: "cli", error: refusal })}\n`];
      }
      this.violations.push(`${call.slice(0, 200)}: ${error}`);
      return [2, "usage: herdr\n"];
    }
  }
}

/** Registers a test that has a stand-in of its own, and fails if any call broke herdr's rules. */
export function onHerdr(name: string, body: (herdr: StandIn, bus: Sandbox) => Promise<void>): void {
  e2e(name, async (bus) => {
    const herdr = new StandIn(bus, await bus.tmux());
    const close = await openWire(bus, herdr.socket, herdr);
    try {
      await body(herdr, bus);
    } finally {
      herdr.fault = "lost";
      herdr.release();
      await close();
      assert.deepEqual(herdr.violations, []);
    }
  });
}
