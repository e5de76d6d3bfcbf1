// VIEW=PATTERN picks views by name. RECORD_SCREENS=1 only writes their fixtures anew, at SIZE or else 80x24.
import assert from "node:assert/strict";
import { saveScreen } from "../fixtures/screens/store.ts";
import { type Agent, eachAgent } from "./rig.ts";
import { Member } from "./rig/member.ts";
import { countWrites } from "../support/typing_log.ts";
import { assertView, type View, VIEWS } from "./rig/view.ts";

const RECORD = Deno.env.get("RECORD_SCREENS") === "1";
const SIZE = Deno.env.get("SIZE") ?? "80x24";
const CHOSEN = new RegExp(Deno.env.get("VIEW") ?? "");

async function act(agent: Agent, action: View["open"]): Promise<void> {
  if (typeof action === "function") return await action(agent);
  if (typeof action === "string") return await agent.prompt(action);
  for (const key of action) {
    await agent.press(key);
    // Two presses in one read would be taken for one key with Alt.
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}

async function assertUnharmed(member: Member, view: View, writes: () => number): Promise<void> {
  const { agent, bus, id } = member;
  await agent.reads((reading) => (assertView(view, reading), true), `the view ${view.name}`);
  const before = writes();
  const approved = await bus.run(["approve", "--id", id]);
  assert.match(approved.stderr, /(pressed|typed) nothing/);
  assert.deepEqual([approved.code, writes()], [1, before]);
  const words = `words for ${view.name}.`;
  if (view.reads === "box") {
    await member.muxbus("send", "--id", id, words);
    await agent.model.heard(words);
    await agent.idle();
    if (view.close) await act(agent, view.close);
  } else {
    const sent = await bus.run(["send", "--id", id, "intruding words"]);
    assert.match(sent.stderr, /typed nothing/);
    const posted = await bus.ok(["thread", "post", "--as", "grace", `@${id} ${words}`]);
    assert.match(posted.stderr, /queued/);
    assert.deepEqual([sent.code, writes()], [1, before]);
    await agent.shows(view.shows);
    await act(agent, view.close ?? ["Escape"]);
    await agent.model.heard(words);
  }
  await member.reaches("done");
  assert.equal(member.timesHeard(words), 1);
}

eachAgent("send, a mention and approve harm no view", async (agent, bus) => {
  const member = new Member("ada", agent, bus);
  await bus.sh("git init -q");
  await member.muxbus("setup");
  await member.join();
  const [columns = "", rows = ""] = SIZE.split("x");
  await agent.tmux.run("resize-window", "-t", agent.pane, "-x", columns, "-y", rows);
  const writes = await countWrites(bus);
  await agent.prompt("hello");
  await member.reaches("done");
  for (const view of VIEWS[agent.name]!.filter(({ name }) => CHOSEN.test(name))) {
    await agent.idle();
    await act(agent, view.open);
    await agent.shows(view.shows);
    if (RECORD) {
      await new Promise((resolve) => setTimeout(resolve, 900));
      await saveScreen(agent.name, `view-${view.name}.${SIZE}`, await agent.capture());
      await act(agent, view.close ?? ["Escape"]);
    } else await assertUnharmed(member, view, writes);
    console.log(`${agent.name}: ${view.name}: ok`);
  }
});
