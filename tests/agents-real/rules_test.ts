import assert from "node:assert/strict";
import { join } from "node:path";
import type { Sandbox } from "../support/e2e.ts";
import { DRIVERS, eachAgent, type Step } from "./rig.ts";
import { Agent } from "./rig/agent.ts";
import { addServer, SERVER, useTool } from "./rig/mcp.ts";
import { Member } from "./rig/member.ts";
import { playChapters } from "./rig/play.ts";
import { until } from "./rig/until.ts";

const RULES = `[[lease]]
resource = "browser"
tools = ["mcp__${SERVER}__*"]
ttl = "2s"

[[lease]]
resource = "tests"
commands = ["sh check.sh"]
`;
const CHECK: Step = { shell: "cd . && CI=1 sh check.sh --all", escalate: true };

const calls = ({ root }: Sandbox) => Deno.readTextFileSync(join(root, "calls")).split("\n").filter(Boolean);
const open = ({ agent }: Member) => useTool(agent, "open_page");

async function holders(member: Member): Promise<string[]> {
  const leases: { Resource: string; Holder: { Name: string } }[] = JSON.parse(
    await member.muxbus("thread", "status", "--json"),
  );
  return leases.map(({ Resource, Holder }) => `${Resource} ${Holder.Name}`);
}

const allFree = (member: Member) => until(async () => (await holders(member)).length === 0, "the leases to end");

async function prepare(bus: Sandbox): Promise<void> {
  await bus.sh("git init -q");
  await Deno.writeTextFile(join(bus.cwd, ".muxbus.toml"), RULES);
  await Deno.writeTextFile(join(bus.cwd, "check.sh"), "echo checked; exit 1\n");
}

/** `first` is in a call that outlasts its ttl. `second` is denied, ends its turn, and is woken to make its own call. */
async function takeTurns(first: Member, second: Member): Promise<void> {
  const { bus } = first;
  await Deno.writeTextFile(join(bus.root, "calls"), "");
  await Deno.writeTextFile(join(bus.root, "slow"), "");
  first.agent.model.script(open(first), { say: "Opened." });
  await first.muxbus("send", "--id", first.id, "look at the page");
  await until(() => calls(bus).length > 0, "the first call");
  const began = Date.now();
  await until(() => Date.now() - began > 2000, "the ttl to pass");

  const answer = await second.turn("look at the page", open(second));
  assert.match(answer, new RegExp(`did not run, because browser is held by ${first.id}\\b`));
  const heard = second.timesHeard("browser is free now");
  second.agent.model.script(open(second), { say: "My turn." });
  await Deno.remove(join(bus.root, "slow"));
  await until(() => calls(bus).length === 4, () => `the second call, after ${calls(bus)}`);
  assert.deepEqual(calls(bus), [first, second].flatMap(({ id }) => [`${id} begins`, `${id} ends`]));
  await second.reaches("done");
  assert.equal(second.timesHeard("browser is free now"), heard + 1);
  assert.equal(first.timesHeard("waits for browser"), 1);
  await allFree(first);
}

/** Holds the turn open after `step`, and waits for the step's lease to end. */
async function endsInMidTurn(ada: Member, step: Step): Promise<string> {
  const { model } = ada.agent;
  model.script(step, { shell: "true" });
  const thinking = model.hold();
  await ada.muxbus("send", "--id", ada.id, "try it");
  await thinking.reached();
  try {
    await allFree(ada);
  } finally {
    thinking.release();
  }
  await ada.reaches("done");
  return ada.toolAnswers().at(-2)!;
}

const CHAPTERS: Record<string, (ada: Member, bob: Member) => Promise<void>> = {
  "the other waits for its tool": (ada, bob) => takeTurns(ada, bob),
  "it waits for the other's tool": (ada, bob) => takeTurns(bob, ada),

  async "a tool that fails lets go"(ada) {
    assert.match(await endsInMidTurn(ada, useTool(ada.agent, "crash")), /the page crashed/);
  },

  async "a command that fails lets go"(ada) {
    assert.match(await endsInMidTurn(ada, { ...CHECK, escalate: false }), /checked/);
  },

  async "nothing of this is in the log"(ada) {
    assert.deepEqual(JSON.parse(await ada.muxbus("thread", "log", "--all", "--json")), []);
  },
};

eachAgent("it takes turns with another make on an MCP tool, with no claim", async (agent, bus) => {
  const other = new Agent(DRIVERS[(DRIVERS.indexOf(agent.driver) + 1) % DRIVERS.length]!, bus, agent.tmux);
  try {
    await other.seed();
    await prepare(bus);
    const members = [new Member("ada", agent, bus), new Member("bob", other, bus)] as const;
    for (const member of members) await addServer(member.agent, bus, member.id);
    await bus.ok(["setup"]);
    for (const member of members) {
      const { args, env } = member.agent.driver.unattended;
      await member.join(args, env);
      await member.greet();
    }
    await playChapters(CHAPTERS, ...members);
  } finally {
    await other.dispose();
  }
});

eachAgent("a command's lease ends when its dialog is refused, and when it is interrupted", async (agent, bus) => {
  const ada = new Member("ada", agent, bus);
  await prepare(bus);
  await Deno.writeTextFile(join(bus.cwd, "check.sh"), "touch started; sleep 60\n");
  await bus.ok(["setup"]);
  await ada.join();
  await ada.greet();
  const check = async () => {
    agent.model.clearScript();
    agent.model.script(CHECK);
    await ada.muxbus("send", "--id", ada.id, "check it");
  };
  const ask = async () => {
    await check();
    await ada.reaches("blocked");
    await agent.menu();
    assert.deepEqual(await holders(ada), agent.driver.asksBeforeHook ? [] : ["tests ada"]);
  };

  if (agent.has("approval dialogs")) {
    await ask();
    await ada.muxbus("approve", "--id", ada.id, "--deny");
    await allFree(ada);
    await agent.idle();
    await ask();
    await ada.approve();
  } else await check();
  await until(() => Deno.stat(join(bus.cwd, "started")), "the command to start");
  assert.deepEqual(await holders(ada), ["tests ada"]);
  await agent.interrupt();
  if (agent.name !== "codex") return void await allFree(ada);
  // Codex leaves the command running.
  await until(async () => /^tests .* in 5m /m.test(await ada.muxbus("thread", "status")), "the lease's ttl to begin");
});

eachAgent("a command that its own permissions forbid lets go in mid-turn", async (agent, bus) => {
  const ada = new Member("ada", agent, bus);
  await prepare(bus);
  await bus.ok(["setup"]);
  await ada.join([...agent.driver.unattended.args, "--disallowedTools", "Bash(sh check.sh:*)"]);
  await ada.greet();
  assert.match(await endsInMidTurn(ada, { shell: "sh check.sh" }), /denied/);
}, { only: "claude" });
