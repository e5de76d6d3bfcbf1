import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { RealHerdr } from "../herdr/real.ts";
import { HERDR_BIN, type Pane, withHerdr } from "../herdr/rig.ts";
import { quote } from "../support/e2e.ts";
import { type Agent, DRIVERS, eachAgent } from "./rig.ts";
import { until } from "./rig/until.ts";

const START_MS = 120_000;

/** A real agent in a real herdr, driven through muxbus from another pane. */
class Guest {
  readonly id = "ada";
  readonly pane: Pane;
  readonly #env: Record<string, string>;
  #answers = 0;

  constructor(readonly agent: Agent, readonly herdr: RealHerdr) {
    this.#env = herdr.envOf(herdr.bare());
    this.pane = herdr.bare();
  }

  /** Starts the agent from the pane's shell, and waits until muxbus lists it under its name. */
  async start({ hooks }: { hooks: boolean }): Promise<void> {
    const { agent, herdr, pane } = this;
    if (hooks) await this.ok("setup");
    const variables = Object.entries({ ...agent.variables(), MUXBUS_ID: this.id }).map((pair) => pair.join("="));
    await this.type(`env ${[...variables, agent.name, ...agent.driver.args].map(quote).join(" ")}\r`);
    if (hooks && agent.name === "codex") {
      const row = /(\d)\. Trust all/;
      await until(() => row.test(this.screen()), "the review of the hooks", { deadlineMs: START_MS });
      await this.ok("approve", "--id", pane.id, "--option", row.exec(this.screen())![1]!);
    }
    const isReady = () =>
      agent.driver.ready.test(this.screen()) && herdr.agentIn(pane)?.agent_status.match(/idle|done/);
    await until(isReady, "the agent to start", { deadlineMs: START_MS });
    if (!hooks || agent.driver.silentAtStart) herdr.rename(pane, this.id);
    await this.ok("wait", "--id", this.id, "--state", "idle", "--timeout", "60");
  }

  type(bytes: string): Promise<void> {
    return this.herdr.terminals.write(this.pane.screen, bytes);
  }

  screen(): string {
    return this.herdr.run("pane", "read", this.pane.id, "--source", "detection");
  }

  run(...args: string[]) {
    return this.herdr.bus.run(args, { env: this.#env });
  }

  async ok(...args: string[]): Promise<string> {
    const { stdout, stderr } = await this.herdr.bus.ok(args, { env: this.#env });
    return stdout + stderr;
  }

  records() {
    return this.herdr.bus.json(["list", "--json"], { env: this.#env });
  }

  /** Sends a prompt, and returns the state that ends the wait for its turn. */
  async ask(text: string): Promise<string> {
    const args = ["send", "--id", this.id, "--wait", "--timeout", "60", text];
    return (await this.herdr.bus.json(args, { env: this.#env })).result.state;
  }

  /** Plays a turn that is over at once, and checks that the model heard its prompt. */
  async converse(text: string): Promise<void> {
    const say = `Answer ${++this.#answers} is here.`;
    this.agent.model.script({ say });
    assert.equal(await this.ask(text), "done");
    assert.ok(this.agent.model.requests.at(-1)!.text.includes(text.split("\n").at(-1)!));
    await this.herdr.terminals.waitFor(this.pane.screen, say);
  }

  /** Waits for the end of the turn that `text` began. */
  async finish(text: string): Promise<void> {
    await this.agent.model.heard(text);
    await this.herdr.terminals.waitFor(this.pane.screen, text);
    await until(async () => /^(idle|done)$/.test((await this.records())[0].state), "the turn to end");
  }
}

function inHerdr(name: string, body: (guest: Guest) => Promise<void>): void {
  const why = HERDR_BIN ? undefined : "it needs a real herdr; set HERDR_BIN";
  eachAgent(
    `in herdr, ${name}`,
    (agent, bus) =>
      withHerdr(new RealHerdr(bus, agent.tmux, HERDR_BIN!), async (herdr) => {
        const guest = new Guest(agent, herdr);
        await body(guest).catch(async (error) => {
          const seen = `${guest.screen()}\n${JSON.stringify([herdr.state().agents, await guest.records()])}`;
          throw new Error(`${error.message}\n${seen}`, { cause: error });
        });
      }),
    { skip: Object.fromEntries(DRIVERS.map((driver) => [driver.name, why])) },
  );
}

async function takesText(guest: Guest): Promise<void> {
  const { herdr } = guest;
  await guest.converse("the first of two\nthe second, with 日本語");

  await guest.type("half a thought");
  await herdr.terminals.waitFor(guest.pane.screen, "half a thought");
  assert.match((await guest.run("send", "--id", guest.id, "intruding words")).stderr, /typed nothing.*draft/);
  await guest.type("\x15");
  await until(() => !guest.screen().includes("half a thought"), "the draft to go");

  await guest.ok("thread", "post", "--as", "grace", `@${guest.id} look at the logs`);
  await guest.finish("look at the logs");
}

async function takesApproval(guest: Guest): Promise<void> {
  const { agent, herdr } = guest;
  const made = join(herdr.bus.cwd, "made.txt");
  agent.model.script({ shell: "touch made.txt", escalate: true });
  assert.equal(await guest.ask("make it"), "blocked");
  assert.ok(!existsSync(made));
  assert.match(await guest.ok("approve", "--id", guest.id, "--wait", "--timeout", "60"), /^state: done\n/);
  assert.ok(existsSync(made));
}

async function outlivesSuspension(guest: Guest): Promise<void> {
  const { herdr, pane } = guest;
  await guest.type("\x1a");
  if (guest.agent.name === "gemini") {
    await herdr.terminals.waitFor(pane.screen, "again to suspend");
    await guest.type("\x1a");
  }
  await until(() => !herdr.agentIn(pane)?.agent, "herdr to drop the agent");
  await guest.type("cat > typed\r");
  await until(() => existsSync(join(herdr.bus.cwd, "typed")), "cat to start");
  assert.match(await guest.ok("thread", "post", "--as", "grace", `@${guest.id} you can go on`), /queued for/);
  assert.match((await guest.run("send", "--id", guest.id, "intruding words")).stderr, /typed nothing.*suspended/);
  await guest.type("end\r\x04");
  await until(() => Deno.readTextFileSync(join(herdr.bus.cwd, "typed")) === "end\n", "cat to have had nothing else");
  await guest.type("fg\r");
  await guest.finish("you can go on");
}

async function outlivesMoveAndHandOff(guest: Guest): Promise<void> {
  const { agent, herdr } = guest;
  herdr.move(guest.pane, "other");
  await guest.converse("after the move");

  const work = agent.model.hold();
  const turn = guest.ask("work through the handoff");
  await work.reached();
  await guest.ok("wait", "--id", guest.id, "--state", "working");
  await herdr.handOff();
  // A full-screen program is blank after a handoff until it redraws, which a new size makes it do.
  await herdr.tmux.run("resize-window", "-t", await herdr.attach(guest.pane), "-x", "170", "-y", "45");
  await until(() => herdr.agentIn(guest.pane)?.agent, "herdr to find the agent again");
  work.release();
  assert.equal(await turn, "done");
  await guest.converse("after the handoff");
  assert.deepEqual((await guest.records()).map(({ id }: { id: string }) => id), [guest.id]);
}

for (const hooks of [false, true]) {
  inHerdr(`an agent ${hooks ? "with" : "without"} hooks is suspended, driven, moved and handed off`, async (guest) => {
    // The shell then no longer descends from the server, which a hook must not take for being outside the pane.
    if (hooks) await guest.herdr.handOff();
    await guest.start({ hooks });
    // First, since Gemini CLI takes Ctrl-Z for undo once its box has held any text.
    if (guest.agent.has("suspension")) await outlivesSuspension(guest);
    await takesText(guest);
    if (guest.agent.has("approval dialogs")) await takesApproval(guest);
    await outlivesMoveAndHandOff(guest);
  });
}
