// News must stay with the model, or come again, when a turn is cut short before the model has answered it.
import assert from "node:assert/strict";
import type { Sandbox } from "../support/e2e.ts";
import { type Agent, eachAgent, type Hold, type Step } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { until } from "./rig/until.ts";

/** Starts a turn that gets `news` at some point. The request after that point is answered with `next`, once released. */
type Occasion = (agent: Agent, news: () => Promise<void>, next: Step) => Promise<Hold>;

/** Waits until the model is asked for a step, and the screen shows that. Until then Esc may do nothing. */
async function untilAsked(agent: Agent, hold: Hold): Promise<string> {
  const { text } = await hold.reached();
  await agent.reads(({ busy }) => busy, "a running turn");
  return text;
}

const afterStep = (step: Step): Occasion => async (agent, news, next) => {
  const [first, second] = [agent.model.hold(step), agent.model.hold(next)];
  await agent.prompt("get to work");
  await untilAsked(agent, first);
  await news();
  first.release();
  return second;
};

const OCCASIONS: Record<string, Occasion> = {
  async prompt(agent, news, next) {
    const hold = agent.model.hold(next);
    await news();
    await agent.prompt("get to work");
    return hold;
  },
  tool: afterStep({ shell: "echo one" }),
  stop: afterStep({ say: "That is all." }),
};

async function joined(agent: Agent, bus: Sandbox): Promise<Member> {
  const member = new Member("ada", agent, bus);
  await member.muxbus("setup");
  await member.join(agent.driver.unattended.args, agent.driver.unattended.env);
  await member.greet();
  return member;
}

/** Empties the input box, into which Esc may have put a prompt back. */
async function clearBox(agent: Agent): Promise<void> {
  await until(async () => {
    const { draft, busy } = await agent.read();
    if (draft) await agent.press("C-e", "C-u");
    return draft === "" && !busy;
  }, "an empty input box");
}

eachAgent("news outlasts Esc and an API error", async (agent, bus) => {
  const member = await joined(agent, bus);
  for (const [name, occasion] of Object.entries(OCCASIONS)) {
    for (const how of ["Esc", "an error"]) {
      const words = `news at a ${name} before ${how}.`;
      // A mention would be typed into an idle agent, and only a mention continues a turn.
      const news = async () =>
        void await (name === "prompt" ? member.post("event", words) : member.post("post", `@ada ${words}`));
      const hold = await occasion(agent, news, how === "Esc" ? { say: "Too late." } : { fail: "the mock refuses" });
      assert.ok((await untilAsked(agent, hold)).includes(words), `${words} did not come`);
      if (how === "Esc") await agent.interrupt();
      else hold.release();
      await member.reaches("idle", "done");
      await clearBox(agent);
      agent.model.clearScript();
      agent.model.recover();
      await member.turn(`go on after ${how} at a ${name}`);
      await member.turn(`once more after ${how} at a ${name}`);
      assert.equal(member.timesHeard(words), 1, words);
    }
  }
});

for (const only of ["claude", "qwen"] as const) {
  eachAgent("news comes again with a prompt that was put back and edited", async (agent, bus) => {
    const member = await joined(agent, bus);
    await member.post("event", "the port is 8123");
    const work = agent.model.hold();
    await agent.prompt("get to work");
    await untilAsked(agent, work);
    await agent.interrupt();
    await agent.reads(({ draft }) => draft === "get to work", "the prompt to be back in the box");
    await agent.press("C-e", "s");
    await agent.reads(({ draft }) => draft === "get to works", "the edit");
    await agent.press("Enter");
    await agent.model.heard("get to works");
    assert.equal(member.timesHeard("the port is 8123"), 1);
  }, { only });
}

eachAgent("news outlasts Esc after a denied tool call", async (agent, bus) => {
  const member = await joined(agent, bus);
  await member.muxbus("thread", "claim", "path:held.txt", "--as", "grace");
  await member.post("event", "the port is 8123");
  agent.model.script({ write: { path: "held.txt", content: "mine" } });
  const work = agent.model.hold();
  await agent.prompt("get to work");
  assert.match(await untilAsked(agent, work), /held by grace/);
  await agent.interrupt();
  await member.reaches("idle");
  await member.turn("go on");
  assert.equal(member.timesHeard("the port is 8123"), 1);
}, { only: "gemini" });

eachAgent("a queued prompt that is pulled back takes no news along, and spoils no later turn", async (agent, bus) => {
  const member = await joined(agent, bus);
  const work = agent.model.hold();
  await agent.prompt("get to work");
  await untilAsked(agent, work);
  await member.post("event", "the port is 8123");
  await agent.prompt("on second thought");
  await agent.shows("edit queued messages");
  await agent.press("Up");
  await agent.reads(({ draft }) => draft === "on second thought", "the prompt to be back in the box");
  work.release();
  await member.reaches("idle", "done");
  await clearBox(agent);
  await member.turn("go on");
  assert.deepEqual([member.timesHeard("on second thought"), member.timesHeard("the port is 8123")], [0, 1]);
}, { only: "claude" });
