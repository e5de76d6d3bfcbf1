import assert from "node:assert/strict";
import type { Sandbox } from "../../support/e2e.ts";
import type { Agent } from "./agent.ts";
import type { Step } from "./model.ts";
import { TIMEOUT, until } from "./until.ts";

/** What `muxbus get` tells of an agent. */
export interface AgentRecord {
  state: string;
  message: string | null;
  agent: string | null;
  pane: string | null;
  session: string | null;
  failure: string | null;
  resets_at: number | null;
}

/** A real agent as a member of the bus, seen from another member's shell. */
export class Member {
  /** Its name. One that starts with none goes by its pane. */
  id: string;
  readonly agent: Agent;
  readonly bus: Sandbox;

  constructor(id: string, agent: Agent, bus: Sandbox) {
    this.id = id;
    this.agent = agent;
    this.bus = bus;
  }

  /** Starts the agent from a shell for the first time since setup, and takes the steps that setup leaves to the user. */
  async join(args?: string[], env?: Record<string, string>): Promise<void> {
    const { agent } = this;
    const { review, ready, silentAtStart } = agent.driver;
    await agent.start({ as: this.id, args, env, columns: 120, rows: 40, ready: review?.shows });
    this.id ||= agent.pane;
    if (review) await agent.choose(review.option);
    await agent.shows(ready);
    await agent.idle();
    if (!silentAtStart) await this.reaches("idle");
  }

  /** Runs a muxbus command that must succeed, and returns its output. */
  async muxbus(...args: string[]): Promise<string> {
    return (await this.bus.ok(args)).stdout;
  }

  /** Posts to the global thread as `grace`. */
  async post(kind: "post" | "event", text: string): Promise<string> {
    return await this.muxbus("thread", kind, "--as", "grace", text);
  }

  /** Sends the agent's first prompt, before which one that is `silentAtStart` is known only by its pane. */
  async sendFirst(text: string): Promise<void> {
    const { agent, bus } = this;
    const target = agent.driver.silentAtStart ? agent.pane : this.id;
    await bus.ok(["send", "--id", target, text], { env: await agent.tmux.envOf(agent.tmux.pane) });
  }

  /** Plays a first turn, after which every agent is known by its name and has had its primer. */
  async greet(): Promise<void> {
    this.agent.model.script({ say: "Good morning." });
    await this.sendFirst("hello");
    await this.agent.shows("Good morning.");
    await this.reaches("done");
    await this.agent.idle();
  }

  /** Sends a prompt with `--wait`, and returns the record that ends the wait. */
  async sendAndWait(text: string): Promise<AgentRecord> {
    return recordIn(await this.muxbus("send", "--id", this.id, "--wait", ...TIMEOUT, text));
  }

  /** Approves the open dialog. */
  async approve(): Promise<void> {
    // Codex reports a dialog up to a second before it draws it.
    await this.agent.menu();
    await this.muxbus("approve", "--id", this.id);
  }

  /** Plays `steps` as one turn that no dialog may stop, and returns what the last tool answered. */
  async turn(text: string, ...steps: Step[]): Promise<string> {
    const { model } = this.agent;
    model.script(...steps, { say: `Finished: ${text}.` });
    assert.equal((await this.sendAndWait(text)).state, "done");
    await this.agent.idle();
    return this.toolAnswers().at(-1) ?? "";
  }

  /** Like `turn`, for edits that a guard denies, in an agent that is set to ask. Only an approval may let the guard run. */
  async deniedTurn(text: string, ...steps: Step[]): Promise<string> {
    const { agent } = this;
    if (!agent.driver.asksBeforeHook) return await this.turn(text, ...steps);
    agent.model.script(...steps, { say: `Finished: ${text}.` });
    let { state } = await this.sendAndWait(text);
    while (state === "blocked") {
      await agent.menu();
      await this.muxbus("approve", "--id", this.id, "--wait", ...TIMEOUT);
      ({ state } = await this.record());
    }
    assert.equal(state, "done");
    await agent.idle();
    return this.toolAnswers().at(-1) ?? "";
  }

  /** What the tools answered, by the model's latest request. */
  toolAnswers(): string[] {
    return this.agent.model.requests.at(-1)!.messages.filter(({ role }) => role === "tool").map(({ text }) => text);
  }

  /** How often the model's latest request holds `text`. */
  timesHeard(text: string): number {
    return this.agent.model.requests.at(-1)!.text.split(text).length - 1;
  }

  /** Its record now. */
  async record(): Promise<AgentRecord> {
    return recordIn(await this.muxbus("get", "--id", this.id));
  }

  /** Waits until `muxbus get` shows one of `states`, and returns the record. */
  async reaches(...states: string[]): Promise<AgentRecord> {
    await this.bus.run(["wait", "--id", this.id, "--state", states.join(","), ...TIMEOUT]);
    let record: AgentRecord | undefined;
    const check = async () => states.includes((record = await this.record()).state);
    await until(check, () => `${states.join(" or ")}, not ${JSON.stringify(record)}`, { deadlineMs: 1000 });
    return record!;
  }
}

/** The agent's record in what `get` or a wait printed. */
export function recordIn(output: string): AgentRecord {
  const { result } = JSON.parse(output);
  return typeof result.agent === "object" ? result.agent : result;
}
