import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { isAlive, quote, type Result, type Sandbox, type Tmux, until } from "../support/e2e.ts";
import type { Order } from "./program.ts";

const PROGRAM = fileURLToPath(new URL("./program.ts", import.meta.url));

/** What a hook printed, if anything. It must have exited 0 with one JSON object at most, and a silent stderr. */
// deno-lint-ignore no-explicit-any
export function replyOf({ code, stdout, stderr }: Result): any {
  assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
  assert.match(stdout, /^(\{.*\}\n)?$/);
  return stdout ? JSON.parse(stdout) : undefined;
}

/** The input of a command hook. */
export function payload(event: string, session: string, fields: object = {}): string {
  return JSON.stringify({ hook_event_name: event, session_id: session, ...fields });
}

/** Calls the hook of `id` from outside any pane, and returns its reply. */
export async function hook(bus: Sandbox, id: string, event: string, fields: object = {}, env = {}) {
  return replyOf(await bus.run(["hook"], { stdin: payload(event, id, fields), env: { MUXBUS_ID: id, ...env } }));
}

/** The record of one agent. */
export async function recordOf(bus: Sandbox, id = "ada") {
  return (await bus.json(["get", "--id", id])).result;
}

/** Every record, as `id state session pane`. */
export async function roster(bus: Sandbox): Promise<string[]> {
  const agents = await bus.json<Record<string, string>[]>(["list", "--json"]);
  return agents.map(({ id, state, session, pane }) => `${id} ${state} ${session} ${pane ?? "-"}`).sort();
}

/** Controls one stand-in for an agent's process. */
export class Program {
  pane = "";
  pid = 0;
  /** The shell line that starts it. */
  readonly line: string;
  #bus: Sandbox;
  #socket: string;

  constructor(bus: Sandbox) {
    this.#bus = bus;
    this.#socket = `${bus.root}/${crypto.randomUUID().slice(0, 8)}.orders`;
    const command = [Deno.execPath(), "run", "-A", "--no-config", PROGRAM, this.#socket];
    this.line = `env DENO_NO_UPDATE_CHECK=1 ${command.map(quote).join(" ")}`;
  }

  /** Starts one from the shell of a pane, by default a new one. `prefix` goes before its command. */
  static async start(bus: Sandbox, tmux: Tmux, prefix = "", pane?: string): Promise<Program> {
    const program = new Program(bus);
    program.pane = pane ?? await tmux.newWindow();
    await tmux.type(program.pane, `${prefix} ${program.line}`);
    return await program.#ready();
  }

  /** Has it start another, as from its shell tool. */
  async startChild(prefix = ""): Promise<Program> {
    const child = new Program(this.#bus);
    await this.order({ line: `${prefix} ${child.line}`, background: true });
    return await child.#ready();
  }

  /** Has it call its hook, and returns the reply. */
  async hook(event: string, session: string, fields: object = {}, flags = "") {
    return replyOf(await this.order({ line: `muxbus hook ${flags}`, stdin: payload(event, session, fields) }));
  }

  /** Has it begin a session and a turn. */
  async begin(session: string, flags = ""): Promise<this> {
    await this.hook("SessionStart", session, { source: "startup" }, flags);
    await this.hook("UserPromptSubmit", session, { prompt: "the task" }, flags);
    return this;
  }

  /** Kills it, with no chance to call a hook. */
  async crash(): Promise<void> {
    Deno.kill(this.pid, "SIGKILL");
    await until(() => !isAlive(this.pid), "the program to end");
  }

  async order(order: Order): Promise<Result & { pid: number }> {
    using client = Deno.createHttpClient({ proxy: { transport: "unix", path: this.#socket } });
    return await (await fetch("http://localhost/", { client, method: "POST", body: JSON.stringify(order) })).json();
  }

  async #ready(): Promise<this> {
    this.pid = (await until(() => this.order({}), "the program to start")).pid;
    return this;
  }
}
