import { openStore } from "../../src/store/store.ts";
import { listMentions } from "../../src/mentions/outbox.ts";
import type { Scene } from "../panes/fake_agent.ts";
import { FakeAgent } from "../panes/fake_agent_driver.ts";
import { type Sandbox, type Tmux, until } from "../support/e2e.ts";

interface Placement {
  state?: string;
  scene?: Scene;
  /** A pane to split. Without one, the agent gets a window of its own. */
  beside?: string;
  /** The last part of its working directory. */
  directory?: string;
}

/** Fake agents on a private tmux server, and the commands with which a test talks to them. */
export class Crew {
  constructor(readonly bus: Sandbox, readonly tmux: Tmux) {}

  static async start(bus: Sandbox): Promise<Crew> {
    return new Crew(bus, await bus.tmux());
  }

  /** Starts a fake agent that muxbus has not heard of. */
  async stranger({ scene, beside, directory }: Placement = {}): Promise<FakeAgent> {
    const cwd = directory && `${this.bus.root}/${directory}`;
    if (cwd) await Deno.mkdir(cwd, { recursive: true });
    if (!beside) return await FakeAgent.start(this.bus, this.tmux, scene, { cwd });
    const agent = new FakeAgent(this.bus, this.tmux, scene);
    return await agent.attach(await this.tmux.newPane(`exec ${agent.line}`, { target: beside, cwd }));
  }

  /** Starts a fake agent and registers it. */
  async agent(id: string, placement: Placement = {}): Promise<FakeAgent> {
    const agent = await this.stranger(placement);
    const cwd = placement.directory ? ["--cwd", `${this.bus.root}/${placement.directory}`] : [];
    await this.report(id, agent.pane, placement.state ?? "idle", ...cwd);
    return agent;
  }

  /** Runs muxbus with the variables of a pane. */
  async from(pane: string, ...args: string[]) {
    return await this.bus.ok(args, { env: await this.tmux.envOf(pane) });
  }

  async report(id: string, pane: string, state: string, ...more: string[]): Promise<void> {
    await this.bus.ok(["report", "--state", state, ...more], {
      env: { ...await this.tmux.envOf(pane), MUXBUS_ID: id },
    });
  }

  /** Posts as a person outside tmux. Returns what the poster is told. */
  async post(body: string, ...flags: string[]): Promise<string> {
    return (await this.bus.ok(["thread", "post", "--as", "pat", ...flags, body])).stderr;
  }

  /** Types a command into a pane's shell, waits for its end, and returns all that it printed. */
  async inShell(pane: string, command: string): Promise<string> {
    const file = `${this.bus.root}/${crypto.randomUUID().slice(0, 8)}`;
    await this.tmux.type(pane, `${command} >${file}.part 2>&1; mv ${file}.part ${file}`);
    return (await until(() => [Deno.readTextFileSync(file)], `the end of ${command}`))[0]!;
  }

  outbox(): Promise<{ Seq: number; To: string; State: string; Why: string }[]> {
    return this.bus.json(["thread", "outbox", "--json"]);
  }

  /** Waits until the reasons of the mentions in the outbox satisfy `enough`. */
  async untilReasons(enough: (reasons: string[]) => boolean): Promise<void> {
    const store = openStore(this.bus.env);
    let reasons: string[] = [];
    try {
      await until(async () => {
        reasons = (await store.read((reader) => listMentions(reader))).map(({ reason }) => reason ?? "");
        return enough(reasons);
      }, () => `another outbox than ${JSON.stringify(reasons)}`);
    } finally {
      store.close();
    }
  }

  /** Waits until the outbox is empty, after which nothing more can be typed. */
  drained(): Promise<void> {
    return this.untilReasons((reasons) => reasons.length === 0);
  }
}

/** What pat's post to `global` looks like to its recipient. */
export function fromPat(body: string): string {
  return `[thread global] pat: ${body}`;
}
