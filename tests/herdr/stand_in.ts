// A stand-in for herdr 0.8.2, for machines that have none. Its terminals are the panes of a private tmux server, and it
// detects nothing: a test says which agent is where. `scripts/dev test:herdr` holds the same tests to the real program.
import assert from "node:assert/strict";
import type { Terminals } from "../support/e2e.ts";
import { COMMANDS, METHODS } from "./commands.ts";
import { Model, type ModelPane, Refused } from "./model.ts";
import { type AgentSpec, HerdrServer, refusal, SHELL, type Spot, type State, type Status } from "./server.ts";
import { type Exit, serveSocket } from "./wire.ts";

/** A herdr server that lives in the test's own process. */
export class StandIn extends HerdrServer {
  readonly model = new Model();
  override readonly terminals: Terminals = this.tmux;
  #close: (() => Promise<void>) | undefined;

  override open(): Promise<void> {
    this.#close = serveSocket(this.socket, (line) => this.#request(line));
    return Promise.resolve();
  }

  override async stop(): Promise<void> {
    await this.#close?.();
  }

  override restart(): Promise<void> {
    return Promise.resolve(this.model.replaceServer({ keepsPrograms: false }));
  }

  override handOff(): Promise<void> {
    return Promise.resolve(this.model.replaceServer({ keepsPrograms: true }));
  }

  override state(): State {
    return this.model.snapshotJson();
  }

  override pane(id: string): ModelPane {
    return this.model.pane(id);
  }

  override bare(agent?: AgentSpec, { workspace = "shop", cwd = this.bus.cwd, label }: Spot = {}): ModelPane {
    const pane = Object.assign(this.model.addPane(this.#newTab(workspace), cwd), { label });
    if (agent) this.detect(pane, agent);
    return pane;
  }

  override shell(spot: Spot = {}, program = SHELL): Promise<ModelPane> {
    return this.launch(this.bare(undefined, spot), program);
  }

  /** Gives a pane a terminal with a program in it. */
  async launch(pane: ModelPane, program = SHELL): Promise<ModelPane> {
    const line = `exec env -u TMUX -u TMUX_PANE TERM=xterm-256color PS1='$ ' HISTFILE= ${program}`;
    pane.screen = await this.tmux.newWindow(line, { cwd: pane.cwd, env: this.envOf(pane) });
    return pane;
  }

  override detect(pane: ModelPane, { kind = "claude", status = "idle", name, session }: AgentSpec = {}): void {
    pane.agent = { kind, status, name, session, seq: this.model.nextChange() };
  }

  override forget(pane: ModelPane): void {
    pane.agent = undefined;
  }

  override setStatus(pane: ModelPane, ...statuses: Status[]): void {
    assert.equal(pane.agent!.session, undefined, "herdr drops other reports once its integration has told a session");
    for (const status of statuses) this.model.setStatus(pane, status);
  }

  override setSession(pane: ModelPane, session: string): void {
    pane.agent!.session = session;
  }

  override rename(pane: ModelPane, name: string | undefined): void {
    pane.agent!.name = name;
  }

  override move(pane: ModelPane, workspace: string): void {
    this.model.move(pane, this.#newTab(workspace));
  }

  override scrollBack(pane: ModelPane): Promise<void> {
    pane.scrolledBack = true;
    return Promise.resolve();
  }

  override closePane(pane: ModelPane): void {
    this.model.closePanes((each) => each === pane);
  }

  override renameWorkspace(id: string, label: string): void {
    this.model.workspace(id).label = label;
  }

  override closeWorkspace(id: string): void {
    this.model.closePanes(({ workspace }) => workspace === id);
  }

  protected override answer(args: string[]): Promise<Exit> {
    return exitOf(() => {
      const command = COMMANDS[args.slice(0, 2).join(" ")];
      assert.ok(command, "not a command that muxbus may use");
      return command(this, args.slice(2));
    });
  }

  #newTab(label: string): string {
    const workspace = this.model.workspaces.find((each) => each.label === label) ?? this.model.addWorkspace(label);
    return this.model.addTab(workspace.id);
  }

  async #request(line: string): Promise<string> {
    const [code, reply] = await exitOf(() => {
      const { id, method, params } = JSON.parse(line);
      assert.ok(typeof id === "string" && METHODS[method], "not a request that muxbus may make");
      return METHODS[method]!(this, params);
    });
    if (code === 2) this.violations.push(`${line}: ${reply}`);
    return reply;
  }
}

async function exitOf(work: () => object | string | Promise<object | string>): Promise<Exit> {
  try {
    const result = await work();
    return [0, typeof result === "string" ? result : `${JSON.stringify({ id: "cli", result })}\n`];
  } catch (error) {
    return error instanceof Refused ? refusal(error.message) : [2, `${error}\n`];
  }
}
