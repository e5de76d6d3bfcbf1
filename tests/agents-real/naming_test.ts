import assert from "node:assert/strict";
import { eachAgent } from "./rig.ts";
import { CLAIMS } from "./rig/chapters.ts";
import { Member } from "./rig/member.ts";
import { TIMEOUT } from "./rig/until.ts";

eachAgent("one with no name is one holder, and one from spawn is another", async (agent, bus) => {
  const nameless = new Member("", agent, bus);
  await nameless.muxbus("setup");
  await nameless.join();
  await nameless.sendFirst("hello");
  await nameless.reaches("done");
  await agent.idle();
  await CLAIMS["a claim from its own shell lets its edit pass"]!(nameless);

  const env = await agent.tmux.envOf(agent.pane);
  for (const pair of Object.entries(agent.variables())) await agent.tmux.run("set-environment", "-g", ...pair);
  const spawn = ["spawn", "--id", "bob", "--window", "workers", "--", agent.name, ...agent.driver.args];
  agent.pane = (await bus.ok(spawn, { env })).stdout.trim();
  const bob = new Member("bob", agent, bus);
  // Only a look at the screen makes these idle. The others are sent to while they start, which must lose nothing.
  if (agent.driver.silentAtStart) await bob.muxbus("wait", "--id", "bob", "--state", "idle", ...TIMEOUT);
  // Qwen Code itself refuses to write over a file that it has not read.
  const first = agent.name === "qwen" ? [{ read: "mine.txt" }] : [];
  const answer = await bob.deniedTurn("write it too", ...first, { write: { path: "mine.txt", content: "his\n" } });
  assert.match(answer, new RegExp(`is held by ${nameless.id}`));
  assert.match(agent.model.requests.at(-1)!.text, /Name: bob\./);
});
