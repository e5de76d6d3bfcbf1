import assert from "node:assert/strict";
import { answerMenu } from "../../../src/panes/typing/answer_menu.ts";
import type { Scene } from "../fake_agent.ts";
import { FakeAgent } from "../fake_agent_driver.ts";
import { onTmux, type Rig } from "../rig.ts";

/** A known agent whose screen is blank for a sender's `nth` reading, which begins with the agent's record. */
async function blankAt(nth: number, { bus, tmux }: Rig, scene: Scene = {}, { redraws = true } = {}) {
  const fake = new FakeAgent(bus, tmux, scene).posingAs("claude");
  await fake.attach(await tmux.newWindow(`exec ${fake.line}`));
  let [readings, redrawn]: [number, Promise<void>?] = [0];
  const readAgent = async () => {
    if (++readings === nth) {
      await fake.blank();
      if (redraws) redrawn = new Promise((resolve) => setTimeout(resolve, 500)).then(() => fake.redraw());
    }
    return { state: "idle", agent: "claude" };
  };
  return { fake, readAgent, readings: () => readings, redrawn: () => redrawn ?? assert.fail("it was never blank") };
}

for (const [index, moment] of ["the first look", "the paste", "Enter"].entries()) {
  onTmux(`a text goes in though the screen is blank before ${moment}`, async (rig) => {
    const { fake, readAgent, redrawn } = await blankAt(index + 1, rig);
    const result = await rig.send(fake.pane, "hello", { readAgent, beforeTyping: () => true });
    await redrawn();
    assert.deepEqual([result, fake.prompts], [{ outcome: "submitted" }, ["hello"]]);
  });
}

onTmux("a sender is asked again after a wait for a redraw", async (rig) => {
  const { fake, readAgent, redrawn } = await blankAt(2, rig);
  const verdicts = [true, false];
  const result = await rig.send(fake.pane, "hello", { readAgent, beforeTyping: () => verdicts.shift()! });
  await redrawn();
  assert.deepEqual([result, await fake.received()], [{ outcome: "cancelled" }, ""]);
});

for (const nth of [1, 2]) {
  onTmux(`a sender that tries again by itself gives up if reading ${nth} is blank`, async (rig) => {
    const { fake, readAgent, readings } = await blankAt(nth, rig, {}, { redraws: false });
    const result = await rig.send(fake.pane, "hello", { readAgent, noRedrawWait: true, beforeTyping: () => true });
    assert.deepEqual([result.code, readings(), await fake.received()], ["no_input_box", nth, ""]);
  });
}

for (const nth of [2, 3, 4]) {
  onTmux(`a menu that was seen is answered though reading ${nth} is blank`, async (rig) => {
    const { fake, readAgent, redrawn } = await blankAt(nth, rig, { menu: ["Yes", "No"] });
    await answerMenu(rig.ref(fake.pane), { option: "2" }, { ...rig.sender, readAgent });
    await redrawn();
    assert.deepEqual(fake.answers, ["2"]);
  });
}
