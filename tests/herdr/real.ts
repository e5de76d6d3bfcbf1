import { join } from "node:path";
import {
  type Process,
  quote,
  type Sandbox,
  type Terminals,
  type Tmux,
  until,
  writeExecutable,
} from "../support/e2e.ts";
import { isAlive, shows } from "../support/process.ts";
import {
  type AgentSpec,
  HerdrServer,
  installIdleProgram,
  type Pane,
  SHELL,
  type Spot,
  type State,
  type Status,
} from "./server.ts";
import type { Exit } from "./wire.ts";

const WHEEL_UP = "\x1b[<64;100;10M";

/** A real herdr with no client, whose home is the sandbox's. Statuses are set through `pane report-agent`. */
export class RealHerdr extends HerdrServer {
  readonly #program: string;
  readonly #panes = new Map<string, Pane>();
  readonly #kinds = new Map<Pane, string>();
  readonly #reported = new Set<Pane>();
  #server: Process | undefined;

  override readonly terminals: Terminals = {
    write: (screen, bytes) => Promise.resolve(void this.run("pane", "send-text", this.#panes.get(screen)!.id, bytes)),
    waitFor: async (screen, pattern) => {
      let text = "";
      const source = ["--source", "recent-unwrapped", "--lines", "1000"];
      const read = () => this.run("pane", "read", this.#panes.get(screen)!.id, ...source).trimEnd();
      await until(() => shows(text = read(), pattern), () => `${pattern} in ${screen}:\n${text}`);
      return text;
    },
  };

  constructor(bus: Sandbox, tmux: Tmux, program: string) {
    super(bus, tmux);
    this.#program = program;
  }

  override async open(): Promise<void> {
    // herdr opens only its default shell, so that is a script which runs whatever a test names.
    const shell = join(this.bus.root, "pane-shell");
    const line = `exec env -u PANE_PROGRAM PS1='\\$ ' HISTFILE= \${PANE_PROGRAM:-${SHELL}}`;
    await writeExecutable(shell, `#!/bin/sh\neval "${line}"\n`);
    await Deno.writeTextFile(
      this.#env.HERDR_CONFIG_PATH,
      `onboarding = false
update = { version_check = false, manifest_check = false }
terminal = { default_shell = ${JSON.stringify(shell)}, shell_mode = "non_login" }
server = { headless_cols = 200, headless_rows = 50 }
`,
    );
    this.#server = this.bus.start([this.#program, "server"], { env: this.#env });
    await until(() => this.state(), () => `an answer from ${this.#server}`);
  }

  override async stop(): Promise<void> {
    // Nothing else would end the panes that have outlived their first server.
    const shells = this.state().panes.flatMap(({ pane_id }) => this.#firstProcess(pane_id) ?? []);
    this.run("server", "stop");
    await this.#server!.exited;
    await until(() => !shells.some(isAlive), "herdr's panes to end");
  }

  override async restart(): Promise<void> {
    // herdr reopens the sessions that it knows by running each agent's program.
    for (const kind of new Set(this.#kinds.values())) await installIdleProgram(this.bus, kind);
    await this.stop();
    await this.open();
    this.#refresh();
  }

  override handOff(): Promise<void> {
    this.run("server", "live-handoff");
    return Promise.resolve(this.#refresh());
  }

  /** Runs one of herdr's commands, which must succeed, and returns what it printed. */
  run(...args: string[]): string {
    const [code, output] = exitOf(this.#command(args).outputSync());
    if (code !== 0) throw new Error(`exit ${code} from herdr ${args.join(" ")}: ${output}`);
    return output;
  }

  override state(): State {
    return this.#ask("api", "snapshot").snapshot;
  }

  override pane(id: string): Pane {
    const found = this.#ask("pane", "get", id).pane;
    const pane = this.#panes.values().find(({ terminal }) => terminal === found.terminal_id) ??
      { ...idsOf(found), cwd: found.cwd, screen: found.terminal_id };
    this.#panes.set(pane.screen, pane);
    return pane;
  }

  override bare(agent?: AgentSpec, spot: Spot = {}): Pane {
    const pane = this.#create(spot, SHELL);
    if (agent) this.detect(pane, agent);
    return pane;
  }

  override shell(spot: Spot = {}, program = SHELL): Promise<Pane> {
    return Promise.resolve(this.#create(spot, program));
  }

  override detect(pane: Pane, { kind = "claude", status = "idle", name, session }: AgentSpec = {}): void {
    this.#kinds.set(pane, kind);
    this.setStatus(pane, status);
    if (session) this.setSession(pane, session);
    if (name) this.rename(pane, name);
  }

  // herdr finds such a process by itself, and reads its status from the screen unless one is given.
  override async recognise(pane: Pane, { status, name }: AgentSpec = {}): Promise<void> {
    this.#kinds.set(pane, await until(() => this.agentIn(pane)?.agent, "herdr to find the agent"));
    if (status) this.setStatus(pane, status);
    else await until(() => this.agentIn(pane)!.agent_status !== "unknown", "herdr to read the screen");
    if (name) this.rename(pane, name);
  }

  override forget(pane: Pane): void {
    // One that herdr found by itself, it also drops by itself.
    if (!this.#reported.delete(pane)) return;
    this.run("pane", "release-agent", pane.id, "--source", "test", "--agent", this.#kinds.get(pane)!);
  }

  override setStatus(pane: Pane, ...statuses: Status[]): void {
    const flags = ["--source", "test", "--agent", this.#kinds.get(pane)!];
    this.#reported.add(pane);
    for (const status of statuses) this.run("pane", "report-agent", pane.id, ...flags, "--state", status);
  }

  override setSession(pane: Pane, session: string): void {
    const kind = this.#kinds.get(pane)!;
    const flags = ["--source", `herdr:${kind}`, "--agent", kind, "--agent-session-id", session];
    this.run("pane", "report-agent-session", pane.id, ...flags);
  }

  override rename(pane: Pane, name: string | undefined): void {
    this.run("agent", "rename", pane.id, name ?? "--clear");
  }

  override move(pane: Pane, workspace: string): void {
    const id = this.#workspaceId(workspace);
    const target = id ? ["--new-tab", "--workspace", id] : ["--new-workspace", "--label", workspace];
    Object.assign(pane, idsOf(this.#ask("pane", "move", pane.id, ...target, "--no-focus").move_result.pane));
  }

  /** Opens a client that shows a pane, in tmux, and returns the id of the tmux pane. */
  async attach(pane: Pane): Promise<string> {
    this.run("workspace", "focus", pane.workspace);
    this.run("tab", "focus", pane.tab);
    const client = await this.tmux.newWindow(`exec ${quote(this.#program)}`, { env: this.#env });
    await this.tmux.waitFor(client, /\S/);
    return client;
  }

  // No command scrolls, so a client is given the mouse wheel.
  override async scrollBack(pane: Pane): Promise<void> {
    const client = await this.attach(pane);
    await until(async () => {
      await this.tmux.write(client, WHEEL_UP.repeat(10));
      const { offset_from_bottom, max_offset_from_bottom } = this.#ask("pane", "get", pane.id).pane.scroll;
      return offset_from_bottom > 0 && offset_from_bottom === max_offset_from_bottom;
    }, "the pane to scroll");
  }

  override closePane(pane: Pane): void {
    this.run("pane", "close", pane.id);
  }

  override renameWorkspace(id: string, label: string): void {
    this.run("workspace", "rename", id, label);
  }

  override closeWorkspace(id: string): void {
    this.run("workspace", "close", id);
  }

  // At once, so that a call which began before a test set a fault cannot see what the test does next.
  protected override answer(args: string[]): Promise<Exit> {
    return Promise.resolve(exitOf(this.#command(args).outputSync()));
  }

  get #env() {
    return { ...this.bus.env, HERDR_SOCKET_PATH: this.socket, HERDR_CONFIG_PATH: join(this.bus.root, "herdr.toml") };
  }

  #command(args: string[]): Deno.Command {
    return new Deno.Command(this.#program, { args, env: this.#env, clearEnv: true, cwd: "/", stdin: "null" });
  }

  #ask(...args: string[]) {
    return JSON.parse(this.run(...args)).result;
  }

  #create({ workspace = "shop", cwd = this.bus.cwd, label }: Spot, program: string): Pane {
    const id = this.#workspaceId(workspace);
    const verb = id ? ["tab", "create", "--workspace", id] : ["workspace", "create", "--label", workspace];
    const pane = this.pane(this.#ask(...verb, "--cwd", cwd, "--env", `PANE_PROGRAM=${program}`).root_pane.pane_id);
    if (label) this.run("pane", "rename", pane.id, label);
    return pane;
  }

  #workspaceId(label: string): string | undefined {
    return this.state().workspaces.find((each) => each.label === label)?.workspace_id;
  }

  #firstProcess(id: string): number | undefined {
    const [code, output] = exitOf(this.#command(["pane", "process-info", "--pane", id]).outputSync());
    return code === 0 ? JSON.parse(output).result.process_info.shell_pid : undefined;
  }

  #refresh(): void {
    for (const found of this.#ask("pane", "list").panes) {
      for (const pane of this.#panes.values()) if (pane.id === found.pane_id) Object.assign(pane, idsOf(found));
    }
  }
}

function idsOf(pane: Record<"pane_id" | "terminal_id" | "workspace_id" | "tab_id", string>) {
  return { id: pane.pane_id, terminal: pane.terminal_id, workspace: pane.workspace_id, tab: pane.tab_id };
}

function exitOf({ code, stdout, stderr }: Deno.CommandOutput): Exit {
  return [code, new TextDecoder().decode(code === 0 ? stdout : stderr)];
}
