import { join } from "node:path";
import { withDeadline } from "../../src/platform/timers.ts";
import { ROOT } from "../lib/project.ts";
import { type ClaudeSettings, commandsFor } from "./installed_hooks.ts";
import type { Site } from "./site.ts";
import type { ToolCall } from "./tool_calls.ts";

const STAND_IN = join(ROOT, "scripts/bench/claude.sh");
const SCREEN = join(ROOT, "tests/fixtures/screens/claude/working.80x24.ansi");
const PATIENCE_MS = 60_000;

/** What the installed commands did at one event. */
export interface HookRun {
  ms: number;
  output: string;
}

/** Lets a program's own setup wire Claude Code in its home, and puts the stand-in on the PATH. */
export async function setUp(site: Site): Promise<void> {
  Deno.copyFileSync(STAND_IN, join(site.bin, "claude"));
  // hcom has no setup: it gives the agent its settings at each launch.
  if (site.subject.command === "muxbus") await site.run(["setup", "claude"]);
  if (site.subject.command === "herdlet") await site.run(["setup"]);
}

/** A stand-in for Claude Code in a real tmux pane, which calls the hooks that its settings file names. */
export class Agent {
  readonly site: Site;
  readonly name: string;
  readonly #cwd: string;
  readonly #session: string = crypto.randomUUID();
  readonly #payload: string;
  readonly #transcript: string;
  #settings!: ClaudeSettings;
  #connection!: Deno.TcpConn;

  private constructor(site: Site, name: string, cwd: string) {
    this.site = site;
    this.name = name;
    this.#cwd = cwd;
    this.#payload = join(site.home, `${name}.payload`);
    this.#transcript = join(site.home, `${this.#session}.jsonl`);
    Deno.writeTextFileSync(this.#transcript, "");
  }

  /** Starts an agent in `cwd`, on a site that is set up, and brings it into mid-turn. */
  static async start(site: Site, name: string, cwd: string): Promise<Agent> {
    const agent = new Agent(site, name, cwd);
    await agent.#openPane();
    await agent.#hook("SessionStart", { source: "startup" });
    await agent.#hook("UserPromptSubmit", { prompt: "make the cart's tests pass" });
    return agent;
  }

  /** Uses a tool, with the hooks before and after it. */
  async use({ name, input, perform }: ToolCall): Promise<{ before: HookRun; after: HookRun }> {
    const call = { tool_name: name, tool_input: input, tool_use_id: `toolu_${crypto.randomUUID()}` };
    const before = await this.#hook("PreToolUse", call);
    const after = await this.#hook("PostToolUse", { ...call, tool_response: perform(), duration_ms: 14 });
    return { before, after };
  }

  /** The same, where the hooks must have nothing to say. */
  async useQuietly(call: ToolCall): Promise<{ before: HookRun; after: HookRun }> {
    const runs = await this.use(call);
    const said = runs.before.output + runs.after.output;
    if (said) throw new Error(`a hook of ${this.site.subject.name} had something to say: ${said}`);
    return runs;
  }

  async #openPane(): Promise<void> {
    using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    const env = {
      MUXBUS_ID: this.name,
      HERDLET_ID: this.name,
      BENCH_PORT: listener.addr.port,
      BENCH_SESSION: this.#session,
      BENCH_PAYLOAD: this.#payload,
      BENCH_SCREEN: SCREEN,
    };
    // hcom's hooks do nothing for an agent that hcom did not launch.
    const program = this.site.subject.command === "hcom" ? ["hcom", "claude"] : ["claude"];
    const pane = ["new-session", "-d", "-s", this.name, "-x", "80", "-y", "24", "-c", this.#cwd];
    await this.site.run([...pane, "env", ...assignments(env), ...program], ["tmux", "-f", "/dev/null"]);
    this.#connection = await withDeadline(listener.accept(), PATIENCE_MS, () => this.#late("start"));
    this.#connection.setNoDelay();
    const given = await this.#receive() || join(this.site.home, ".claude/settings.json");
    this.#settings = JSON.parse(given.startsWith("{") ? given : Deno.readTextFileSync(given));
    await this.#send(assignments(this.#settings.env));
  }

  async #hook(event: string, fields: { tool_name?: string; [field: string]: unknown }): Promise<HookRun> {
    const session = { session_id: this.#session, transcript_path: this.#transcript, cwd: this.#cwd };
    const payload = { ...session, permission_mode: "default", hook_event_name: event, ...fields };
    Deno.writeTextFileSync(this.#payload, `${JSON.stringify(payload)}\n`);
    const run: HookRun = { ms: 0, output: "" };
    for (const command of commandsFor(this.#settings, event, fields.tool_name)) {
      await this.#send(command);
      const reply = await withDeadline(this.#receive(), PATIENCE_MS, () => this.#late(`finish its ${event} hook`));
      const [, status, microseconds, output] = /^(\d+) (\d+) (.*)$/s.exec(reply) ?? [];
      if (status !== "0") throw new Error(`the ${event} hook of ${this.site.subject.name} exited ${status}: ${output}`);
      run.ms += Number(microseconds) / 1000;
      run.output += output;
    }
    return run;
  }

  async #send(list: string[]): Promise<void> {
    const bytes = new TextEncoder().encode([...list, "\0"].join("\0"));
    for (let sent = 0; sent < bytes.length;) sent += await this.#connection.write(bytes.subarray(sent));
  }

  async #receive(): Promise<string> {
    const [buffer, decoder] = [new Uint8Array(4096), new TextDecoder()];
    let reply = "";
    while (!reply.endsWith("\0")) {
      const count = await this.#connection.read(buffer);
      if (count === null) throw new Error(`the agent ${this.name} of ${this.site.subject.name} has exited`);
      reply += decoder.decode(buffer.subarray(0, count), { stream: true });
    }
    return reply.slice(0, -1);
  }

  #late(step: string): Error {
    return new Error(`the agent ${this.name} of ${this.site.subject.name} did not ${step}`);
  }
}

function assignments(variables: object = {}): string[] {
  return Object.entries(variables).map(([name, value]) => `${name}=${value}`);
}
