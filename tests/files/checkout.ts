import assert from "node:assert/strict";
import { dirname, resolve } from "node:path";
import { openRegistry } from "../../src/agents/registry/registry.ts";
import { socketAddress } from "../../src/client/address.ts";
import type { Context } from "../../src/ops/context.ts";
import { claimLeases } from "../../src/ops/leases/claim.ts";
import type { Store } from "../../src/store/store.ts";
import { withStore, type World } from "../support/store.ts";
import { until } from "../support/until.ts";
import { handleHook } from "../hook/handle.ts";

/** What an agent's hooks said around one tool call. Clock times read `HH:MM`. */
export interface Said {
  denial?: string;
  told?: string;
}

const FILES = { "src/a.ts": "a\n", "src/b.ts": "b\n", "src/c.ts": "c\n", ".gitignore": "dist\n*.log\n" };

/** A real repository and a real store, shared by agents whose hooks run in this process. */
export class Checkout {
  readonly root: string;
  readonly env: Record<string, string>;
  readonly warnings: string[] = [];

  constructor(readonly store: Store, readonly world: World) {
    this.root = `${Deno.realPathSync(world.env.HOME!)}/repo`;
    const [name, email] = ["test", "test@example.invalid"];
    this.env = {
      ...world.env,
      PATH: Deno.env.get("PATH")!,
      GIT_CONFIG_NOSYSTEM: "1",
      ...{ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email },
    };
  }

  /** An agent in mid-turn. */
  async agent(name: string, { cwd = this.root, kind = "claude" } = {}): Promise<Member> {
    const member = new Member(this, name, cwd, kind);
    await member.fire("SessionStart", { source: "startup" });
    await member.prompt();
    return member;
  }

  /** Runs a line as a person would, with no hook, at a time that no earlier call shares. */
  async person(line: string, cwd = this.root): Promise<string> {
    await tick();
    const command = new Deno.Command("bash", { args: ["-c", line], cwd, env: this.env, clearEnv: true });
    const { stdout, stderr, success } = await command.output();
    assert(success, `${line}: ${new TextDecoder().decode(stderr)}`);
    await tick();
    return new TextDecoder().decode(stdout);
  }

  text(path: string): string {
    return Deno.readTextFileSync(resolve(this.root, path));
  }

  put(path: string, text: string): void {
    Deno.mkdirSync(dirname(resolve(this.root, path)), { recursive: true });
    Deno.writeTextFileSync(resolve(this.root, path), text);
  }

  context(name: string, cwd = this.root): Context {
    const env = { ...this.env, MUXBUS_ID: name, MUXBUS_PID: "1" };
    const caller = { env, cwd, pid: undefined, processes: () => [], signal: new AbortController().signal };
    const warn = (text: string) => void this.warnings.push(text);
    return { ...openRegistry(this.store, this.env), caller, socket: socketAddress(this.env), warn };
  }
}

/** An agent that speaks Claude Code's hooks, or as `gemini` those of Gemini CLI for its shell. */
export class Member {
  session: string;
  /** Added to every payload. */
  fields = {};
  #calls = 0;

  constructor(readonly checkout: Checkout, public name: string, public cwd: string, readonly kind: string) {
    this.session = `${name}-session`;
  }

  async fire(event: string, fields = {}): Promise<Said> {
    const renamed = { UserPromptSubmit: "BeforeAgent", PreToolUse: "BeforeTool", PostToolUse: "AfterTool" }[event];
    const hook_event_name = this.kind === "gemini" ? renamed ?? event : event;
    const payload = { hook_event_name, session_id: this.session, cwd: this.cwd, ...this.fields, ...fields };
    // deno-lint-ignore no-explicit-any
    const reply: any =
      (await handleHook(this.checkout.context(this.name, this.cwd), { payload, kind: this.kind })).reply;
    const output = reply?.hookSpecificOutput;
    return said(output?.permissionDecisionReason ?? reply?.reason, output?.additionalContext);
  }

  prompt(): Promise<Said> {
    return this.fire("UserPromptSubmit", { prompt: "go on" });
  }

  stop(): Promise<Said> {
    return this.fire("Stop");
  }

  /** Fires the hook before a call, and gives the function that fires the one after it. */
  async begin(tool_name: string, tool_input: object): Promise<Said & { end(event?: string): Promise<Said> }> {
    const fields = { tool_name, tool_input, tool_use_id: `call-${this.#calls++}` };
    return { ...await this.fire("PreToolUse", fields), end: (event = "PostToolUse") => this.fire(event, fields) };
  }

  async call(tool: string, input: object, work: () => unknown = () => {}): Promise<Said> {
    const before = await this.begin(tool, input);
    if (before.denial) return { denial: before.denial };
    await work();
    const { told } = await before.end();
    return said(undefined, [before.told, told].filter(Boolean).join("\n"));
  }

  read(path: string): Promise<Said> {
    return this.call("Read", { file_path: resolve(this.cwd, path) });
  }

  write(path: string, text: string): Promise<Said> {
    const file_path = resolve(this.cwd, path);
    return this.call("Write", { file_path }, () => this.checkout.put(file_path, text));
  }

  /** Adds a line with the edit tool. */
  edit(path: string, line: string): Promise<Said> {
    const file_path = resolve(this.cwd, path);
    return this.call("Edit", { file_path }, () => Deno.writeTextFileSync(file_path, `${line}\n`, { append: true }));
  }

  sh(command: string): Promise<Said> {
    const tool = this.kind === "gemini" ? "run_shell_command" : "Bash";
    return this.call(tool, { command }, () => this.checkout.person(command, this.cwd));
  }

  /** What it hears around a call that touches no file. */
  async hears(): Promise<string | undefined> {
    return (await this.call("WebSearch", { query: "x" })).told;
  }

  async claim(glob: string): Promise<void> {
    await claimLeases(this.checkout.context(this.name, this.cwd), { resources: [`path:${glob}`], ttl: 600_000 });
    await this.hears();
  }
}

/** A test in a repository with `src/a.ts`, `src/b.ts` and `src/c.ts` committed on `main`. No hook may fail in it. */
export function inCheckout(name: string, body: (checkout: Checkout) => Promise<void>, clock = Date.now): void {
  Deno.test(name, () =>
    withStore(async (_, world) => {
      const checkout = new Checkout(world.open({ clock }), world);
      for (const [path, text] of Object.entries(FILES)) checkout.put(path, text);
      await checkout.person("git init -qb main && git add -A && git commit -qm first");
      await body(checkout);
      assert.deepEqual(checkout.warnings, []);
    }));
}

function said(denial: string | undefined, told: string | undefined): Said {
  const timeless = (text: string) => text.replace(/\b\d\d:\d\d\b/g, "HH:MM");
  return { ...denial && { denial: timeless(denial) }, ...told && { told: timeless(told) } };
}

/** The file system's clock lags by a few milliseconds, which a hook's own start hides outside these tests. */
async function tick(): Promise<void> {
  const start = Date.now();
  await until(() => Date.now() > start + 10, "the clock to move on");
}
