import assert from "node:assert/strict";
import { answerMenu } from "../../../src/panes/typing/answer_menu.ts";
import type { Scene } from "../fake_agent.ts";
import { FakeAgent } from "../fake_agent_driver.ts";
import { onTmux, type Rig } from "../rig.ts";

/** A known agent whose pane is resized just before a sender's `nth` reading, which begins with its record. */
async function resizedAt(nth: number, { bus, tmux }: Rig, scene: Scene = {}) {
  const fake = new FakeAgent(bus, tmux, { redrawMs: 600, ...scene }).posingAs("claude");
  await fake.attach(await tmux.newWindow(`exec ${fake.line}`));
  let readings = 0;
  const readAgent = async () => {
    if (++readings === nth) {
      await tmux.run("resize-window", "-t", fake.pane, "-x", "70");
      await tmux.waitFor(fake.pane, "redrawing");
    }
    return { state: "idle", agent: "claude" };
  };
  return { fake, readAgent, wasResized: () => readings >= nth };
}

for (const [index, moment] of ["the first look", "the paste", "Enter"].entries()) {
  onTmux(`a text goes in though the pane is resized before ${moment}`, async (rig) => {
    const { fake, readAgent, wasResized } = await resizedAt(index + 1, rig);
    const result = await rig.send(fake.pane, "hello", { readAgent, beforeTyping: () => true });
    assert.deepEqual([result, fake.prompts, wasResized()], [{ outcome: "submitted" }, ["hello"], true]);
  });
}

for (const nth of [1, 2, 3, 4]) {
  onTmux(`a menu is answered though the pane is resized before reading ${nth}`, async (rig) => {
    const { fake, readAgent, wasResized } = await resizedAt(nth, rig, { menu: ["Yes", "No"] });
    await answerMenu(rig.ref(fake.pane), { option: "2" }, { ...rig.sender, readAgent });
    assert.deepEqual([fake.answers, wasResized()], [["2"], true]);
  });
}

onTmux("a sender that tries again by itself does not wait for the redraw", async (rig) => {
  const { fake, readAgent } = await resizedAt(1, rig, { redrawMs: 2500 });
  const result = await rig.send(fake.pane, "hello", { readAgent, retries: true });
  assert.deepEqual([result.code, await fake.received()], ["no_input_box", ""]);
});
